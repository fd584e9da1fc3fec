#pragma once

// Carries one tracer through a whole step with the mass fluxes of its last stage, which are those that made the new
// density, so a uniform tracer stays uniform and its mass is conserved. Face values are linear profiles advanced half
// a step, and Zalesak's limiter keeps each cell within the bounds of itself and its neighbours. Vertical flux beyond
// a Courant number of one is taken upwind and implicitly. Masses are for a unit of cell area.
//
// The kernels run in the order declared. They keep their work in StageView::carried, beside the last stage's wind.

#include "engine/olam/operators.h"
#include "engine/olam/thermodynamics.h"

namespace isobar::engine::olam {

inline constexpr double kLargestCourant = 0.98;
inline constexpr int kHalfway = kTheta;  ///< The carried scalar that the tracer's profile replaces.

ISOBAR_HD Index oldValueOf(Index cell) { return slopeOf(cell, 0, 0); }
/// The share of the vertical flux out of a cell that is explicit.
ISOBAR_HD Index explicitShareOf(Index cell) { return slopeOf(cell, 0, 1); }
/// The shares of the corrections into a cell, and out of it, that its bounds allow.
ISOBAR_HD Index gainLimitOf(Index cell) { return slopeOf(cell, 1, 0); }
ISOBAR_HD Index lossLimitOf(Index cell) { return slopeOf(cell, 1, 1); }

/// A cell's new mass, and what rose through its bottom and its top during the step.
template <class P>
struct ColumnMasses {
  P held, bottom, top;

  template <class Real>
  ISOBAR_HD ColumnMasses(const StageView<Real>& stage, Levels<P> at, int cell) {
    const MeshView<Real>& mesh = stage.mesh;
    const int shape = mesh.cells[cell].shape;
    held = fullDensity(mesh, at, stage.next, cell) * at(mesh.cellShapes, shape + kVolume);
    bottom = stage.tau * at.below(mesh.cellShapes, shape + kTopArea) * at.below(stage.next.verticalMomentum, cell);
    top = stage.tau * at(mesh.cellShapes, shape + kTopArea) * at(stage.next.verticalMomentum, cell);
  }

  /// The same, had only the explicit shares moved.
  template <class Real>
  ISOBAR_HD ColumnMasses explicitPart(const StageView<Real>& stage, Levels<P> at, int cell) const {
    const P own = at(stage.carried, explicitShareOf(cell));
    ColumnMasses part = *this;
    part.bottom = bottom * wherePositive(bottom, at.below(stage.carried, explicitShareOf(cell)), own);
    part.top = top * wherePositive(top, own, at.above(stage.carried, explicitShareOf(cell)));
    part.held = held - (bottom - part.bottom) + (top - part.top);
    return part;
  }
};

template <class P, class Real>
ISOBAR_HD P massThrough(const StageView<Real>& stage, Levels<P> at, int cell, const FluxSide<Real>& side) {
  return stage.tau * stage.mesh.cells[cell].inverseArea * inflow(stage.mesh, at, stage.latest.normalMomentum, side);
}

template <class P, class Real>
ISOBAR_HD P explicitShare(const StageView<Real>& stage, Levels<P> at, int cell) {
  const ColumnMasses<P> masses(stage, at, cell);
  P before = masses.held - masses.bottom + masses.top;
  P sideways;
  ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
    if (!stage.mesh.usesSlot(cell, slot)) break;
    const P in = massThrough(stage, at, cell, stage.mesh.fluxSides[cell * kSideSlots + slot]);
    before = before - in;
    sideways += positivePart(0 - in);
  }
  const P room = positivePart(Real(kLargestCourant) * before - sideways);
  const P leaving = positivePart(masses.top) + positivePart(0 - masses.bottom);
  return wherePositive(leaving - room, room / leaving, P(1));
}

template <class P, class Real>
ISOBAR_HD void profileTracer(const StageView<Real>& stage, Levels<P> at, int cell) {
  const MeshView<Real>& mesh = stage.mesh;
  const Real* const field = stage.tracerField(stage.tracer);
  const CellEntry<Real> entry = mesh.cells[cell];
  const P value = at(field, cell);
  const Pair<P> slope = gradientOnCell<1, true>(mesh, at, field, cell);
  const P slopeAbove = at(mesh.profiles, kInverseSpacing) * (at.above(field, cell) - value);
  const P slopeBelow = at.below(mesh.profiles, kInverseSpacing) * (value - at.below(field, cell));
  const P upward = Real(0.5) * (slopeAbove + aboveFloor(mesh, at, mesh.cellFloors[cell] + 1, slopeBelow, slopeAbove));
  const Triple<P> wind = carriedWind(at, stage.carried, cell);
  const Compass<Real> compass(entry.up);
  const P advection =
      at(mesh.profiles, kInverseScale) * (wind.along(compass.east) * slope.x + wind.along(compass.north) * slope.y)
      + wind.along(entry.up) * upward;
  if (stage.tracer == 0) at.store(stage.carried, explicitShareOf(cell), explicitShare(stage, at, cell));
  at.store(stage.carried, oldValueOf(cell), value);
  at.store(stage.carried, valueOf(cell, kHalfway), value - Real(0.5) * stage.tau * advection);
  at.store(stage.carried, slopeOf(cell, kHalfway, 0), slope.x);
  at.store(stage.carried, slopeOf(cell, kHalfway, 1), slope.y);
}

/// The sums over a cell's faces. With `Limited`, each correction is cut to what both of its cells allow.
template <class P, bool Limited>
struct TracerBudget {
  using Real = typename P::Real;

  P value, least, most, mass;
  P upwind;         ///< Tracer gained by the upwind scheme, beyond what would keep the value as it is.
  P gains, losses;  ///< The corrections towards the higher-order scheme.
  P gainLimit, lossLimit;

  ISOBAR_HD TracerBudget(const StageView<Real>& stage, Levels<P> at, int cell) {
    const MeshView<Real>& mesh = stage.mesh;
    const Real* const work = stage.carried;
    value = least = most = at(work, oldValueOf(cell));
    if constexpr (Limited) gainLimit = at(work, gainLimitOf(cell)), lossLimit = at(work, lossLimitOf(cell));
    ISOBAR_UNROLL for (int slot = 0; slot < kSideSlots; ++slot) {
      if (!mesh.usesSlot(cell, slot)) break;
      const FluxSide<Real> side = mesh.fluxSides[cell * kSideSlots + slot];
      const P in = massThrough(stage, at, cell, side);
      const P onFace = wherePositive(in, extrapolated(at, work, side.neighbour, kHalfway, side.otherOffset),
                                     extrapolated(at, work, cell, kHalfway, side.ownOffset));
      add<0>(at, work, side.neighbour, at(mesh.sideShapes, side.shape), in, onFace);
    }
    const ColumnMasses<P> masses = ColumnMasses<P>(stage, at, cell).explicitPart(stage, at, cell);
    const int isOpen = mesh.cells[cell].shape + kTopIsOpen;
    const int profile = valueOf(cell, kHalfway);
    const int floor = mesh.cellFloors[cell];
    add<1>(at, work, cell, at(mesh.cellShapes, isOpen), 0 - masses.top,
           valuesOnTop<true>(mesh, at, work, profile, floor).upwind(masses.top));
    add<-1>(at, work, cell, at.below(mesh.cellShapes, isOpen), masses.bottom,
            valuesOnTop<true, -1>(mesh, at, work, profile, floor).upwind(masses.bottom));
    mass = masses.held;
  }

  /// The face to `other`, `Steps` levels up, through which the mass `in` came.
  template <int Steps>
  ISOBAR_HD void add(Levels<P> at, const Real* work, int other, const P& isOpen, const P& in, const P& onFace) {
    const P beyond = wherePositive(isOpen, at.template shifted<Steps>(work, oldValueOf(other)), value);
    least = smaller(least, beyond);
    most = larger(most, beyond);
    upwind += positivePart(in) * (beyond - value);
    const P correction = in * (onFace - wherePositive(in, beyond, value));
    if constexpr (Limited) {
      gains += positivePart(correction) * smaller(gainLimit, at.template shifted<Steps>(work, lossLimitOf(other)));
      losses += positivePart(0 - correction) * smaller(lossLimit, at.template shifted<Steps>(work, gainLimitOf(other)));
    } else {
      gains += positivePart(correction);
      losses += positivePart(0 - correction);
    }
  }
};

template <class P, class Real>
ISOBAR_HD void limitTracer(const StageView<Real>& stage, Levels<P> at, int cell) {
  const TracerBudget<P, false> budget(stage, at, cell);
  const P headroom = positivePart((budget.most - budget.value) * budget.mass - budget.upwind);
  const P footroom = positivePart((budget.value - budget.least) * budget.mass + budget.upwind);
  at.store(stage.carried, gainLimitOf(cell), wherePositive(budget.gains - headroom, headroom / budget.gains, P(1)));
  at.store(stage.carried, lossLimitOf(cell), wherePositive(budget.losses - footroom, footroom / budget.losses, P(1)));
}

template <class P, class Real>
ISOBAR_HD void advanceTracer(const StageView<Real>& stage, Levels<P> at, int cell) {
  const TracerBudget<P, true> budget(stage, at, cell);
  const P value = budget.value + (budget.upwind + budget.gains - budget.losses) / budget.mass;
  // The clamp removes only rounding. The far tail is dropped because subnormal numbers are slow on a CPU.
  const P bounded = larger(budget.least, smaller(budget.most, value));
  at.store(stage.tracerField(stage.tracer), cell,
           wherePositive(larger(bounded, 0 - bounded) - Real(1e-24), bounded, P()));
}

/// Mixes into each level what the implicit share brought it: from below on the way up, and from above on the way down.
template <class P, class Real>
ISOBAR_HD void finishFastColumn(const StageView<Real>& stage, int cell) {
  const int stride = stage.mesh.stride;
  bool isSlow = true;
  for (Levels<P> at{0, stride}; at.first < stride; at.first += P::kSize)
    isSlow &= wherePositive(1 - at(stage.carried, explicitShareOf(cell)), P(), P(1)).allPositive();
  if (isSlow) return;
  for (const int from : {-1, 1}) {
    for (int step = 1; step < stage.mesh.levels; ++step) {
      const int level = from < 0 ? step : stage.mesh.levels - 1 - step;
      const Levels<P> at{level - level % P::kSize, stride};
      const ColumnMasses<P> whole(stage, at, cell);
      const ColumnMasses<P> part = whole.explicitPart(stage, at, cell);
      const P risen = positivePart(whole.bottom - part.bottom);
      const P sunk = positivePart(part.top - whole.top);
      const Real share =
          laneOf(from < 0 ? risen / (part.held + risen) : sunk / (part.held + risen + sunk), level - at.first);
      for (int tracer = 0; tracer <= stage.tracer; ++tracer) {
        Real* const value = stage.tracerField(tracer) + static_cast<std::size_t>(cell) * stride + level;
        *value += share * (value[from] - *value);
      }
    }
  }
}

}  // namespace isobar::engine::olam
