#pragma once

// One Runge-Kutta stage of one column: horizontal transport, the implicit vertical solve, and the new cell state.
//
// The work is in phases. Within a phase, packs of levels are independent; between phases they exchange values
// through the column's scratch memory. A back end runs them in the order declared, with a barrier after each:
// advanceExplicitly, assemble, solveColumns, transportVertically, finish. Quantities are for a unit of cell area.

#include "engine/olam/fault.h"
#include "engine/olam/operators.h"
#include "engine/olam/thermodynamics.h"

namespace isobar::engine::olam {

/// The weight of the new time level in the implicit terms. Above a half, it damps vertical sound waves.
inline constexpr double kImplicitWeight = 0.7;

/// The rows of a column's scratch memory, each MeshView::stride long.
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

/// What a pack of levels keeps to itself from phase to phase. The full core adds terrain, heating and water.
template <class P, bool Full>
struct ColumnPack {
  using Real = typename P::Real;

  P densityChange;
  P heatChange;
  P pressure;   ///< Departure, at the latest stage.
  P stiffness;  ///< Its implicit change for a unit change of heat.
  Triple<P> force;

  ISOBAR_HD void advanceExplicitly(const StageView<Real>& stage, Levels<P> at, int cell, Real* scratch) {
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
    at.store(scratch, kExplicitPressure, pressure + stiffness * heatChange);
    at.store(scratch, kExplicitDensity, explicitDensity);
    at.store(scratch, kPressureResponse, stiffness * inverseVolume);
    at.store(scratch, kRadialForce, force.along(entry.up));
    at.store(scratch, kHeatPerMomentum, topArea * theta);
    at.store(scratch, kWindPerMomentum, topArea * wind);
  }

  /// The tridiagonal system for the new vertical momentum. The reference column's own balance has been taken out.
  ISOBAR_HD void assemble(const StageView<Real>& stage, Levels<P> at, int cell, Real* scratch) const {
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
      const P dry = at(profiles, kFaceDensity) + onTop(stage.mesh, at, scratch, kExplicitDensity);
      const P dryShare = dry / (dry + water);
      inverseSpacing = dryShare * inverseSpacing;
      gravity = dryShare * gravity;
      waterWeight = gravity * water;
    }
    const P lowerWeight = gravity * at(profiles, kLowerShare);
    const P upperWeight = gravity * at(profiles, kUpperShare);
    const P pushBelow = tau * tau * inverseSpacing * at(scratch, kPressureResponse);
    const P pushAbove = tau * tau * inverseSpacing * at.above(scratch, kPressureResponse);
    const P loadBelow = Real(kImplicitWeight) * tau * tau * lowerWeight * at(shapes, shape + kInverseVolume);
    const P loadAbove = Real(kImplicitWeight) * tau * tau * upperWeight * at.above(shapes, shape + kInverseVolume);
    const P perVolume = 1 / (at(shapes, shape + kVolume) + at.above(shapes, shape + kVolume));

    const P lower = loadBelow * at.below(shapes, shape + kTopArea)     //
                    - pushBelow * at.below(scratch, kHeatPerMomentum)  //
                    - tau * perVolume * at.below(scratch, kWindPerMomentum);
    const P diagonal = 1 + at(profiles, kSponge)                                  //
                       + (pushBelow + pushAbove) * at(scratch, kHeatPerMomentum)  //
                       + (loadAbove - loadBelow) * at(shapes, shape + kTopArea);
    const P upper = tau * perVolume * at.above(scratch, kWindPerMomentum)  //
                    - pushAbove * at.above(scratch, kHeatPerMomentum)      //
                    - loadAbove * at.above(shapes, shape + kTopArea);
    const P tendency = inverseSpacing * (at(scratch, kExplicitPressure) - at.above(scratch, kExplicitPressure))
                       - lowerWeight * at(scratch, kExplicitDensity)        //
                       - upperWeight * at.above(scratch, kExplicitDensity)  //
                       + perVolume * (at(scratch, kRadialForce) + at.above(scratch, kRadialForce));

    const P isOpen = at(shapes, shape + kTopIsOpen);
    const P rightSide = at(stage.start.verticalMomentum, cell) + tau * (Full ? tendency - waterWeight : tendency);
    at.store(scratch, kLower, isOpen * lower);
    at.store(scratch, kDiagonal, diagonal);
    at.store(scratch, kUpper, isOpen * upper);
    at.store(scratch, kSolution, isOpen * rightSide);
  }

  ISOBAR_HD void transportVertically(const StageView<Real>& stage, Levels<P> at, int cell, Real* scratch) const {
    const P massFlux = at(stage.mesh.cellShapes, stage.mesh.cells[cell].shape + kTopArea) * at(scratch, kSolution);
    Triple<P> wind;
    ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) {
      wind.axis[axis] = carriedOnTop(stage, at, cell, axis).upwind(massFlux);
    }
    ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) at.store(scratch, kWindFlux + axis, massFlux * wind.axis[axis]);
  }

  ISOBAR_HD void finish(const StageView<Real>& stage, Levels<P> at, int cell, const Real* scratch) const {
    const MeshView<Real>& mesh = stage.mesh;
    const CellEntry<Real> entry = mesh.cells[cell];
    const P top = at(scratch, kSolution);
    const P bottom = at.below(scratch, kSolution);
    const P perInflow = stage.tau * at(mesh.cellShapes, entry.shape + kInverseVolume);
    const P massIn =
        at.below(mesh.cellShapes, entry.shape + kTopArea) * bottom - at(mesh.cellShapes, entry.shape + kTopArea) * top;
    const P heatIn = at.below(scratch, kHeatPerMomentum) * bottom - at(scratch, kHeatPerMomentum) * top;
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
      const P windIn = at.below(scratch, kWindFlux + axis) - at(scratch, kWindFlux + axis);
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
    Fault{stage.stageNumber, static_cast<unsigned>(cell), static_cast<unsigned>(level), variable}.record(
        stage.firstFault);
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
      const Real pivot = 1 / (diagonal[k] - lower[k] * ratio[column]);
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

}  // namespace isobar::engine::olam
