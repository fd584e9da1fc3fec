#include "engine/fft/host_transform.h"

#include <algorithm>

#include "engine/fft/tables.h"

namespace isobar::engine::fft {
namespace {

constexpr std::size_t kScratchAlignment = 128;
constexpr std::int64_t kCachedBytes = 8192;

std::size_t alignedUp(std::size_t bytes) { return (bytes / kScratchAlignment + 1) * kScratchAlignment; }

}  // namespace

std::size_t laneScratchBytes(const Steps& steps, int vectorBytes) {
  std::size_t elements = 0;
  for (const Step& step : steps) elements = std::max<std::size_t>(elements, cpuLineElements(step.plan));
  return alignedUp(4 * elements * vectorBytes);
}

std::int64_t workReals(const Steps& steps) {
  std::int64_t reals = 0;
  for (const Step& step : std::span(steps).subspan(1)) reals = std::max(reals, step.inputReals());
  return reals;
}

template <class Real>
HostTransform<Real>::HostTransform(const Problem& problem, const Response& response, int vectorBytes)
    : batch_(problem.batch), tile_(cpuCodeFor<Real>(vectorBytes).fused) {
  const Target target = Target::cpu(sizeof(Real), vectorBytes);
  const Steps steps = planSteps(problem, target);
  const std::int64_t workBytes = workReals(steps) * sizeof(Real);
  std::int64_t together = workBytes == 0 ? batch_ : std::max<std::int64_t>(1, kCachedBytes / workBytes);
  for (const Step& step : steps) {
    steps_.push_back(viewOf<Real>(step, target, response, [this](const void* table, std::size_t bytes) {
      const auto* first = static_cast<const std::byte*>(table);
      return tables_.emplace_back(first, first + bytes).data();
    }));
    if (step.plan.kind == kPass && step.plan.across == 1 && step.lines < target.lanes) leastTile_ = target.lanes;
  }
  together = (together + leastTile_ - 1) / leastTile_ * leastTile_;
  const std::size_t bufferBytes = alignedUp(workBytes * std::min(together, batch_));
  fused_ = {.stepCount = static_cast<int>(steps.size()),
            .inputReals = problem.inputReals(),
            .outputReals = problem.outputReals(),
            .together = together,
            .workBytes = bufferBytes,
            .linesOffset = bufferBytes * std::min<std::size_t>(2, steps.size() - 1)};
  scratchBytes_ = fused_.linesOffset + laneScratchBytes(steps, vectorBytes);
}

template <class Real>
FusedView<Real> HostTransform<Real>::view(const Real* input, Real* output) const {
  FusedView<Real> view = fused_;
  view.from = input;
  view.to = output;
  view.steps = steps_.data();
  return view;
}

template <class Real>
void HostTransform<Real>::run(const Real* input, Real* output) {
  if (!scratch_) scratch_.reset(std::aligned_alloc(kScratchAlignment, scratchBytes_));
  if (!scratch_) throw std::bad_alloc();
  const FusedView<Real> arguments = view(input, output);
  tile_(&arguments, 0, batch_, scratch_.get());
}

template class HostTransform<float>;
template class HostTransform<double>;

}  // namespace isobar::engine::fft
