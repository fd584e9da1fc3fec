#pragma once

// What each kernel computes and stores for one item. The loops are the back ends' own, and so is the fused
// column solve, which is not pointwise.

#include "engine/olam/column.h"
#include "engine/olam/column_summary.h"
#include "engine/olam/held_suarez.h"
#include "engine/olam/kernel_code.h"
#include "engine/olam/kessler.h"
#include "engine/olam/momentum.h"
#include "engine/olam/tracers.h"

namespace isobar::engine::olam {

/// These kernels do a whole column in one call; the others do one pack of its levels.
ISOBAR_HD constexpr bool takesWholeColumn(KernelId id) {
  return id == kTridiagonal || id == kRainfall || id == kFastColumns || id == kSummary || id == kSample;
}

template <KernelId Id, bool Full, class P, class Real>
ISOBAR_HD void computePoint(const StageView<Real>& stage, Levels<P> at, int item) {
  const MeshView<Real>& mesh = stage.mesh;
  if constexpr (Id == kDivergence) {
    at.store(stage.target, item, divergenceOnCell(mesh, at, stage.start.normalMomentum, item));
  } else if constexpr (Id == kVorticity) {
    at.store(stage.target, item, vorticityOnCorner(mesh, at, stage.start, item));
  } else if constexpr (Id == kCellLaplacian) {
    at.store(stage.target, item, laplacian<kSideSlots, Full>(mesh, at, stage.source, item));
  } else if constexpr (Id == kCornerLaplacian) {
    at.store(stage.target, item, laplacian<3, Full>(mesh, at, stage.source, item));
  } else if constexpr (Id == kDamping) {
    P tendency = dampingTendency(stage, at, item);
    if (Full && stage.drag) tendency += surfaceFriction(stage, at, item);
    at.store(stage.damping, item, tendency);
    if (item == 0 && at.first == 0) ++stage.faults->stepsBegun;
  } else if constexpr (Id == kWinds) {
    const Triple<P> wind = windOnCell(mesh, at, stage.latest, item);
    at.store(stage.carried, valueOf(item, kTheta), potentialTemperature(mesh, at, stage.latest, item));
    ISOBAR_UNROLL for (int axis = 0; axis < 3; ++axis) at.store(stage.carried, valueOf(item, axis), wind.axis[axis]);
  } else if constexpr (Id == kGradients) {
    // Every load comes before the first store, so the stencil is read once and the loads can overlap.
    Pair<P> gradients[kCarried];
    ISOBAR_UNROLL for (int q = 0; q < kCarried; ++q) gradients[q] =
        gradientOnCell<kCarriedColumns, Full>(mesh, at, stage.carried, item, q);
    ISOBAR_UNROLL for (int q = 0; q < kCarried; ++q) {
      at.store(stage.carried, slopeOf(item, q, 0), gradients[q].x);
      at.store(stage.carried, slopeOf(item, q, 1), gradients[q].y);
    }
  } else if constexpr (isPhase(Id)) {
    runPhase<Id>(stage, at, item);
  } else if constexpr (Id == kEdgeMomentum) {
    at.store(stage.next.normalMomentum, item, nextNormalMomentum<Full>(stage, at, item));
  } else if constexpr (Id == kForcing) {
    relaxClimate(stage, at, item);
  } else if constexpr (Id == kRainfall) {
    letRainFall<P>(stage, item);
  } else if constexpr (Id == kMicrophysics) {
    changePhases(stage, at, item);
  } else if constexpr (Id == kTracerProfile) {
    profileTracer(stage, at, item);
  } else if constexpr (Id == kTracerLimits) {
    limitTracer(stage, at, item);
  } else if constexpr (Id == kTracerUpdate) {
    advanceTracer(stage, at, item);
  } else if constexpr (Id == kFastColumns) {
    finishFastColumn<P>(stage, item);
  } else if constexpr (Id == kSummary) {
    static_cast<ColumnSummary*>(stage.output)[item] = summariseColumn<P>(stage, item);
  } else {
    static_assert(Id == kSample);
    sampleColumn<P>(stage, item);
  }
}

}  // namespace isobar::engine::olam
