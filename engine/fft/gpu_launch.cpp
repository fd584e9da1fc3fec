#include <algorithm>

#include "engine/fft/gpu_code.h"

namespace isobar::engine::fft {

BlockShape usualBlock(const StepPlan& plan) {
  if (plan.kind != kPass) return {256, 1};
  const int threads = plan.threadsPerLine * std::max(1, plan.linesSideBySide);
  return {std::clamp((threads + 31) / 32 * 32, kLeastPassThreads, kMostPassThreads), 1};
}

LaunchPlan launchOf(const StepPlan& plan, std::int64_t lines, int realBytes, int threads) {
  if (plan.kind != kPass) return {(lines * plan.itemsInLine() + threads - 1) / threads};
  if (threads > kMostPassThreads)
    return {.refusal = "it is built for at most " + std::to_string(kMostPassThreads) + " threads"};
  const int inBlock = plan.linesInBlock(threads);
  return {(lines + inBlock - 1) / inBlock, std::size_t{2} * realBytes * inBlock * plan.room};
}

}  // namespace isobar::engine::fft
