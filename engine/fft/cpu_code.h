#pragma once

// What the CPU's kernels take, and where to find them.

#include "engine/exec/kernel.h"
#include "engine/fft/step.h"

namespace isobar::engine::fft {

/// A pass takes neighbouring lines in the lanes of a vector, from within runs of this many.
template <class Real>
ISOBAR_HD long long laneRun(const StepView<Real>& view) {
  const StepPlan& plan = view.plan;
  return plan.width > 1 ? plan.width : plan.run > 1 ? plan.run : plan.across > 1 ? plan.across : view.lines;
}

template <class Real>
ISOBAR_HD long long groupsInRun(const StepView<Real>& view, int lanes) {
  return laneRun(view) > lanes ? laneRun(view) / lanes : 1;
}

/// Groups of lines, or elements.
template <class Real>
ISOBAR_HD long long cpuItems(const StepView<Real>& view, int lanes) {
  return view.plan.kind == kPass ? view.lines / laneRun(view) * groupsInRun(view, lanes)
                                 : view.lines * view.plan.itemsInLine();
}

/// Lines of one stage are strung together to about this length, to spread the cost of a pass.
inline constexpr int kStringLength = 64;

/// A pass's scratch is two of these, in each lane.
ISOBAR_HD int cpuLineElements(const StepPlan& plan) { return plan.room + kStringLength; }

/// Every step for a few transforms at a time, so that what lies between steps stays in the cache.
template <class Real>
struct FusedView {
  const Real* from;
  Real* to;
  const StepView<Real>* steps;
  int stepCount;
  std::int64_t inputReals;  ///< Of one transform.
  std::int64_t outputReals;
  std::int64_t together;    ///< Transforms.
  std::size_t workBytes;    ///< The scratch begins with up to two buffers of this size,
  std::size_t linesOffset;  ///< and then has the passes' own.
};

struct CpuCode {
  TileFunction step;   ///< Takes a StepView, and its cpuItems.
  TileFunction fused;  ///< Takes a FusedView, and transforms.
};

template <class Real, int VectorBytes>
CpuCode cpuCode();

template <class Real>
CpuCode cpuCodeFor(int vectorBytes) {
  return forVectorWidth(vectorBytes, [](auto bytes) { return cpuCode<Real, bytes>(); });
}

}  // namespace isobar::engine::fft
