#include "engine/olam/stepper.h"

#include "engine/olam/tracers.h"

namespace isobar::engine::olam {

template <class Real>
Stepper<Real>::Stepper(Executor& executor, const Domain& domain, int levels, Packing packing, Features features,
                       Method method)
    : executor_(executor),
      stride_(packing.stride),
      tracers_(features.tracers),
      kernels_(addKernels<Real>(executor, domain.mesh().owned, domain.part().interior(), levels, packing, features,
                                method)) {
  if (!executor.ranks()) return;
  const std::size_t columnBytes = sizeof(Real) * stride_;
  cells_.emplace(executor, domain.part().cells.borders, columnBytes * std::max(2 * kCarried, 3 + tracers_));
  edges_.emplace(executor, domain.part().edges.borders, columnBytes);
  corners_.emplace(executor, domain.part().corners.borders, columnBytes);
}

template <class Real>
void Stepper<Real>::launch(const Kernel* kernel, std::int64_t first, StageView<Real>& view) {
  if (!kernel || kernel->spec.items == 0) return;
  view.firstItem = static_cast<int>(first);
  view.items = static_cast<int>(first + kernel->spec.items);
  executor_.launch(*kernel, &view);
}

template <class Real>
void Stepper<Real>::launch(KernelId id, StageView<Real>& view) {
  launch(kernels_.main[id], 0, view);
  if (kernels_.main[id]) view.isBackward = !view.isBackward;
}

template <class Real>
void Stepper<Real>::launchAndShare(KernelId id, StageView<Real>& view, std::optional<Halo>& halo,
                                   std::initializer_list<Strip> strips) {
  if (!halo || !kernels_.main[id]) return launch(id, view);
  launch(kernels_.rims[id], kernels_.main[id]->spec.items, view);
  halo->begin(strips);
  launch(id, view);
  halo->finish();
}

template <class Real>
Strip Stepper<Real>::strip(Real* first, int columns, int columnsInItem) const {
  const int words = stride_ * sizeof(Real) / sizeof(HaloWord);
  return {reinterpret_cast<HaloWord*>(first), first ? columns * words : 0, columnsInItem * words};
}

template <class Real>
Strip Stepper<Real>::carriedStrip(const StageView<Real>& view, Index column, int columns) const {
  return strip(view.carried + column * stride_, columns, kCarriedColumns);
}

template <class Real>
void Stepper<Real>::step(StageView<Real> view, const State<Real>& between, double stepSeconds) {
  for (const KernelId id : {kForcing, kRainfall, kMicrophysics}) launch(id, view);
  computeDamping(view);
  for (int stage = 0; stage < kStages; ++stage) {
    view.tau = stepSeconds / (kStages - stage);
    view.stageNumber = stage;
    view.latest = stage == 0 ? view.start : between;
    view.next = stage == kStages - 1 ? view.start : between;
    advanceStage(view);
  }
  moveTracers(view);
}

template <class Real>
void Stepper<Real>::computeDamping(StageView<Real>& view) {
  const auto apply = [&](KernelId id, const Real* source, Real* target, std::optional<Halo>& halo) {
    view.source = source;
    view.target = target;
    launchAndShare(id, view, halo, {strip(target)});
  };
  // What the physics has just found goes with the step's first message.
  Strip tracers = strip(view.start.tracers);
  tracers.arrays = tracers_;
  tracers.arrayPitch = view.cellValues * sizeof(Real) / sizeof(HaloWord);
  view.target = view.divergence;
  launchAndShare(kDivergence, view, cells_, {strip(view.divergence), strip(view.water), strip(view.drag), tracers});
  apply(kCellLaplacian, view.divergence, view.smoothedOnce, cells_);
  apply(kCellLaplacian, view.smoothedOnce, view.smoothedDivergence, cells_);
  apply(kVorticity, nullptr, view.smoothedVorticity, corners_);
  apply(kCornerLaplacian, view.smoothedVorticity, view.smoothedOnce, corners_);
  apply(kCornerLaplacian, view.smoothedOnce, view.smoothedVorticity, corners_);
  launch(kDamping, view);
}

template <class Real>
void Stepper<Real>::advanceStage(StageView<Real>& view) {
  launchAndShare(kWinds, view, cells_, {carriedStrip(view, valueOf(0, 0), kCarried)});
  launchAndShare(kGradients, view, cells_, {carriedStrip(view, slopeOf(0, 0, 0), 2 * kCarried)});
  for (int id = kSideFluxes; id < kCellUpdate; ++id) launch(static_cast<KernelId>(id), view);
  for (const KernelId id : {kCellUpdate, kColumnSolve})
    launchAndShare(id, view, cells_, {strip(view.next.density), strip(view.forces, kForceColumns, kForceColumns)});
  launchAndShare(kEdgeMomentum, view, edges_, {strip(view.next.normalMomentum)});
}

/// `view` is the last stage's.
template <class Real>
void Stepper<Real>::moveTracers(StageView<Real>& view) {
  for (view.tracer = 0; view.tracer < tracers_; ++view.tracer) {
    launchAndShare(kTracerProfile, view, cells_,
                   {carriedStrip(view, oldValueOf(0), 1), carriedStrip(view, valueOf(0, kHalfway), 1),
                    carriedStrip(view, slopeOf(0, kHalfway, 0), 2)});
    launchAndShare(kTracerLimits, view, cells_,
                   {carriedStrip(view, gainLimitOf(0), 1), carriedStrip(view, lossLimitOf(0), 1)});
    launch(kTracerUpdate, view);
  }
  view.tracer = tracers_ - 1;
  launch(kFastColumns, view);
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace isobar::engine::olam
