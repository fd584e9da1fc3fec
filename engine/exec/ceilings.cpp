#include "engine/exec/ceilings.h"

#include "engine/exec/cuda_helpers.h"
#include "engine/exec/timing.h"

namespace isobar::engine {

Ceilings measureCeilings(Executor& executor) {
  const std::size_t bytes = std::min(std::size_t{512} << 20, executor.freeBytes() / 4);
  const Buffer from = executor.allocate(bytes);
  const Buffer to = executor.allocate(bytes);
  executor.fill(from.data(), 0x5a, bytes);
  double flops = 0;
  const auto arithmetic = [&]([[maybe_unused]] Elements precision) {
#if ISOBAR_HAS_CUDA
    flops = launchArithmetic(precision, executor.device().units, to.data());
#endif
  };
  const std::vector<Timing> timings =
      timeInterleaved(executor,
                      {[&] { executor.copy(to.data(), from.data(), bytes); }, [&] { arithmetic(Elements::Float32); },
                       [&] { arithmetic(Elements::Float64); }},
                      {.sampleSeconds = 2e-3, .budgetSeconds = 0.06});
  return {2 * static_cast<double>(bytes) / timings[0].seconds, flops / timings[1].seconds, flops / timings[2].seconds};
}

}  // namespace isobar::engine
