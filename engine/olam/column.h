#pragma once

// One Runge-Kutta stage of one column: horizontal transport, the implicit vertical solve, and the new cell state.
//
// The work is in phases. Within a phase, packs of levels are independent; between phases they exchange values
// through the column's scratch. A back end runs them in the order declared, with a barrier after each:
// advanceExplicitly, assemble, solveColumns, transportVertically, finish. Quantities are for a unit of cell area.

#include "engine/olam/fault.h"
#include "engine/olam/kernel_code.h"
#include "engine/olam/operators.h"
#include "engine/olam/thermodynamics.h"

namespace isobar::engine::olam {

/// The weight of the new time level in the implicit terms. Above a half, it damps vertical sound waves.
inline constexpr double kImplicitWeight = 0.7;

/// The rows of a column's scratch, each MeshView::stride long.
enum ScratchRow : int {
  kExplicitPressure,
  kExplicitDensity,
  kPressureResponse,  // To a unit of heat flowing in.
  kRadialForce,
  kHeatPerMomentum,  // What a unit of vertical momentum carries through the face,
  kWindPerMomentum,  // of heat and of vertical wind.
  kLower,
  kDiagonal,
  kUpper,
  kSolution,
  kScratchRows,
  kWindFlux = kExplicitPressure  // Three rows, reused once the matrix is solved.
};

/// A column's scratch rows in memory, as one pack of levels sees them.
template <class P>
struct MemoryScratch {
  Levels<P> at;
  typename P::Real* rows;

  ISOBAR_HD void put(int row, const P& value) { at.store(rows, row, value); }
  ISOBAR_HD P here(int row) const { return at(rows, row); }
  ISOBAR_HD P above(int row) const { return at.above(rows, row); }
  ISOBAR_HD P below(int row) const { return at.below(rows, row); }
};

/// What a pack of levels keeps to itself from phase to phase. The full core adds terrain, heating and water.
template <class P, bool Full>
struct ColumnPack {
  using Real = typename P::Real;

  P densityChange;
  P heatChange;
  P pressure;   ///< Departure, at the latest stage.
  P stiffness;  ///< Its implicit change for a unit change of heat.
  Triple<P> force;

  template <class Scratch>
  ISOBAR_HD void advanceExplicitly(const StageView<Real>& stage, Levels<P> at, int cell, Scratch& scratch) {
    const MeshView<Real>& mesh = stage.mesh;
    const State<Real>& latest = stage.latest;
    const CellEntry<Real> entry = mesh.cells[cell];

    // What leaves has the cell's own profile whichever side it crosses, so that profile is read once, at the end.
    P massIn;
    P carriedIn[kCarried];
    Moments<P> leaving;
    ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
      if (!mesh.usesSlot(cell, slot)) break;
      const FluxSide<Real> side = mesh.fluxSides[cell * kSideSlots + slot];
      const P flux = inflow(mesh, at, latest.normalMomentum, side);
      massIn += flux;
      Moments<P> entering;
      entering.add(positivePart(flux), side.otherOffset);
      leaving.add(flux - entering.mass, side.ownOffset);
      ISOBAR_UNROLL for (int q = 0; q < kCarried; ++q)
          entering.carry(at, stage.carried, side.neighbour, q, carriedIn[q]);
    }
    ISOBAR_UNROLL for (int q = 0; q < kCarried; ++q) leaving.carry(at, stage.carried, cell, q, carriedIn[q]);

    const P inverseVolume = at(mesh.cellShapes, entry.shape + kInverseVolume);
    const P perInflow = stage.tau * entry.inverseArea * inverseVolume;
    densityChange = (at(stage.start.density, cell) - at(latest.density, cell)) + perInflow * massIn;
    heatChange = (at(stage.start.heat, cell) - at(latest.heat, cell)) + perInflow * carriedIn[kTheta];
    if (Full && stage.heating) heatChange += stage.tau * at(stage.heating, cell);

    const P coriolis =
        stage.twiceRotation * fullDensity(mesh, at, latest, cell) * at(mesh.cellShapes, entry.shape + kVolume);
    force.axis[0] = entry.inverseArea * carriedIn[0] + coriolis * at(stage.carried, valueOf(cell, 1));
    force.axis[1] = entry.inverseArea * carriedIn[1] - coriolis * at(stage.carried, valueOf(cell, 0));
    force.axis[2] = entry.inverseArea * carriedIn[2];

    pressure = pressureDeparture(stage, at, cell);
    stiffness = Real(kImplicitWeight) * stage.gamma * (at(mesh.profiles, kPressure) + pressure)
                / fullHeat(mesh, at, latest, cell);

    const P topArea = at(mesh.cellShapes, entry.shape + kTopArea);
    const P wind = verticalWindOnTop(mesh, at, latest, cell);
    const P theta = carriedOnTop(stage, at, cell, kTheta).mostlyUpwind(wind);
    const P explicitDensity = at(latest.density, cell) + Real(kImplicitWeight) * densityChange;
    scratch.put(kExplicitPressure, pressure + stiffness * heatChange);
    scratch.put(kExplicitDensity, explicitDensity);
    scratch.put(kPressureResponse, stiffness * inverseVolume);
    scratch.put(kRadialForce, force.along(entry.up));
    scratch.put(kHeatPerMomentum, topArea * theta);
    scratch.put(kWindPerMomentum, topArea * wind);
  }

  /// The tridiagonal system for the new vertical momentum. The reference column's own balance has been taken out.
  template <class Scratch>
  ISOBAR_HD void assemble(const StageView<Real>& stage, Levels<P> at, int cell, Scratch& scratch) const {
    const Real* profiles = stage.mesh.profiles;
    const Real* shapes = stage.mesh.cellShapes;
    const int shape = stage.mesh.cells[cell].shape;
    const Real tau = stage.tau;

    P inverseSpacing = at(profiles, kInverseSpacing);
    P gravity = at(profiles, kGravity);
    P waterWeight;
    if (Full && stage.water) {
      // Pressure and weight accelerate the water too, and the dry air takes its share of both.
      const P water = onTop(stage.mesh, at, stage.water, cell);
      const P dry = at(profiles, kFaceDensity) + at(profiles, kLowerShare) * scratch.here(kExplicitDensity)
                    + at(profiles, kUpperShare) * scratch.above(kExplicitDensity);
      const P dryShare = dry / (dry + water);
      inverseSpacing = dryShare * inverseSpacing;
      gravity = dryShare * gravity;
      waterWeight = gravity * water;
    }
    const P lowerWeight = gravity * at(profiles, kLowerShare);
    const P upperWeight = gravity * at(profiles, kUpperShare);
    const P pushBelow = tau * tau * inverseSpacing * scratch.here(kPressureResponse);
    const P pushAbove = tau * tau * inverseSpacing * scratch.above(kPressureResponse);
    const P loadBelow = Real(kImplicitWeight) * tau * tau * lowerWeight * at(shapes, shape + kInverseVolume);
    const P loadAbove = Real(kImplicitWeight) * tau * tau * upperWeight * at.above(shapes, shape + kInverseVolume);
    const P perVolume = 1 / (at(shapes, shape + kVolume) + at.above(shapes, shape + kVolume));

    const P lower = loadBelow * at.below(shapes, shape + kTopArea)  //
                    - pushBelow * scratch.below(kHeatPerMomentum)   //
                    - tau * perVolume * scratch.below(kWindPerMomentum);
    const P diagonal = 1 + at(profiles, kSponge)                                   //
                       + (pushBelow + pushAbove) * scratch.here(kHeatPerMomentum)  //
                       + (loadAbove - loadBelow) * at(shapes, shape + kTopArea);
    const P upper = tau * perVolume * scratch.above(kWindPerMomentum)  //
                    - pushAbove * scratch.above(kHeatPerMomentum)      //
                    - loadAbove * at.above(shapes, shape + kTopArea);
    const P tendency = inverseSpacing * (scratch.here(kExplicitPressure) - scratch.above(kExplicitPressure))
                       - lowerWeight * scratch.here(kExplicitDensity)   //
                       - upperWeight * scratch.above(kExplicitDensity)  //
                       + perVolume * (scratch.here(kRadialForce) + scratch.above(kRadialForce));

    const P isOpen = at(shapes, shape + kTopIsOpen);
    const P rightSide = at(stage.start.verticalMomentum, cell) + tau * (Full ? tendency - waterWeight : tendency);
    scratch.put(kLower, isOpen * lower);
    scratch.put(kDiagonal, diagonal);
    scratch.put(kUpper, isOpen * upper);
    scratch.put(kSolution, isOpen * rightSide);
  }

  template <class Scratch>
  ISOBAR_HD void transportVertically(const StageView<Real>& stage, Levels<P> at, int cell, Scratch& scratch) const {
    const P massFlux = at(stage.mesh.cellShapes, stage.mesh.cells[cell].shape + kTopArea) * scratch.here(kSolution);
    Triple<P> wind;
    ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) {
      wind.axis[axis] = carriedOnTop(stage, at, cell, axis).upwind(massFlux);
    }
    ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) scratch.put(kWindFlux + axis, massFlux * wind.axis[axis]);
  }

  template <class Scratch>
  ISOBAR_HD void finish(const StageView<Real>& stage, Levels<P> at, int cell, const Scratch& scratch) const {
    const MeshView<Real>& mesh = stage.mesh;
    const CellEntry<Real> entry = mesh.cells[cell];
    const P top = scratch.here(kSolution);
    const P bottom = scratch.below(kSolution);
    const P perInflow = stage.tau * at(mesh.cellShapes, entry.shape + kInverseVolume);
    const P massIn =
        at.below(mesh.cellShapes, entry.shape + kTopArea) * bottom - at(mesh.cellShapes, entry.shape + kTopArea) * top;
    const P heatIn = scratch.below(kHeatPerMomentum) * bottom - scratch.here(kHeatPerMomentum) * top;
    const P wholeHeatChange = heatChange + perInflow * heatIn;
    const P density = at(stage.latest.density, cell) + (densityChange + perInflow * massIn);
    const P heat = at(stage.latest.heat, cell) + wholeHeatChange;

    requirePositive(stage, at, cell, at(mesh.profiles, kDensity) + density, Fault::kDensity);
    requirePositive(stage, at, cell, at(mesh.profiles, kHeat) + heat, Fault::kPotentialTemperature);
    at.store(stage.next.density, cell, density);
    at.store(stage.next.heat, cell, heat);
    at.store(stage.next.verticalMomentum, cell, top);
    at.store(stage.forces, pressureOf(cell), pressure + stiffness * wholeHeatChange);
    ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) {
      const P windIn = scratch.below(kWindFlux + axis) - scratch.here(kWindFlux + axis);
      at.store(stage.forces, forceOf(cell, axis), entry.area * (force.axis[axis] + windIn));
    }
  }

  ISOBAR_HD static FaceValues<P> carriedOnTop(const StageView<Real>& stage, Levels<P> at, int cell, int scalar) {
    return valuesOnTop<Full>(stage.mesh, at, stage.carried, valueOf(cell, scalar),
                             Full ? stage.mesh.cellFloors[cell] : 0);
  }

  /// Every other variable feeds these two within a stage, so a value that is not finite anywhere ends up here.
  ISOBAR_HD static void requirePositive(const StageView<Real>& stage, Levels<P> at, int cell, const P& value,
                                        Fault::Variable variable) {
    if (value.allPositive()) return;
    int lowest = 0;
    ISOBAR_UNROLL for (int lane = P::kSize - 1; lane >= 0; --lane) lowest = value[lane] > 0 ? lowest : lane;
    const int level = at.first + lowest;
    if (level >= stage.mesh.levels) return;
    stage.faults->record(stage.stageNumber, cell, level, variable);
  }
};

/// Thomas's algorithm on `Columns` scratch areas that lie `pitch` apart. Solving several together hides the latency
/// of each one's chain of divisions.
template <int Columns, class Real>
ISOBAR_HD void solveColumns(const MeshView<Real>& mesh, Real* scratch, int pitch) {
  const Real* __restrict__ lower = scratch + kLower * mesh.stride;
  const Real* __restrict__ diagonal = scratch + kDiagonal * mesh.stride;
  Real* __restrict__ upper = scratch + kUpper * mesh.stride;
  Real* __restrict__ solution = scratch + kSolution * mesh.stride;
  const int faces = mesh.levels - 1;

  Real ratio[Columns] = {};
  Real value[Columns] = {};
  for (int face = 0; face < faces; ++face) {
    ISOBAR_UNROLL for (int column = 0; column < Columns; ++column) {
      const int k = column * pitch + face;
      const Real pivot = quotient<Real>(1, diagonal[k] - lower[k] * ratio[column]);
      upper[k] = ratio[column] = upper[k] * pivot;
      solution[k] = value[column] = (solution[k] - lower[k] * value[column]) * pivot;
    }
  }
  for (int face = faces - 2; face >= 0; --face) {
    ISOBAR_UNROLL for (int column = 0; column < Columns; ++column) {
      const int k = column * pitch + face;
      solution[k] = value[column] = solution[k] - upper[k] * value[column];
    }
  }
}

/// One phase as a kernel of its own. What a pack would keep to itself then lies in further rows of the scratch.
template <KernelId Phase, class P, class Real>
ISOBAR_HD void runPhase(const StageView<Real>& stage, Levels<P> at, int cell) {
  MemoryScratch<P> scratch{at, stage.scratch + static_cast<std::size_t>(cell) * kColumnRows * at.stride};
  ColumnPack<P, false> pack;
  P* const kept[] = {&pack.densityChange, &pack.heatChange,    &pack.pressure,     &pack.stiffness,
                     &pack.force.axis[0], &pack.force.axis[1], &pack.force.axis[2]};
  static_assert(kScratchRows + sizeof kept / sizeof kept[0] == kColumnRows);
  if constexpr (Phase == kSideFluxes) {
    pack.advanceExplicitly(stage, at, cell, scratch);
    ISOBAR_UNROLL for (int row = kScratchRows; row < kColumnRows; ++row) scratch.put(row, *kept[row - kScratchRows]);
  } else if constexpr (Phase == kAssembly) {
    pack.assemble(stage, at, cell, scratch);
  } else if constexpr (Phase == kTridiagonal) {
    solveColumns<1>(stage.mesh, scratch.rows, 0);
  } else if constexpr (Phase == kTopFluxes) {
    pack.transportVertically(stage, at, cell, scratch);
  } else {
    ISOBAR_UNROLL for (int row = kScratchRows; row < kColumnRows; ++row) * kept[row - kScratchRows] = scratch.here(row);
    pack.finish(stage, at, cell, scratch);
  }
}

}  // namespace isobar::engine::olam
