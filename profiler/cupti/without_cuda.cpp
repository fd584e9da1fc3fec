// A build with no CUDA Toolkit lists no GPU, so nothing reaches these; they let the rest link unchanged.

#include "engine/core/error.h"
#include "profiler/cupti/gpu_profiling.h"

namespace isobar::profiler {
namespace {

[[noreturn]] void refuse() { throw engine::RunError("This build has no CUDA back end."); }

}  // namespace

std::unique_ptr<Tracer> makeGpuTracer(const engine::Executor&, ActivityBuilder&) { refuse(); }

void prepareCounters(const engine::Device&) { refuse(); }

void measureCounters(engine::Executor&, const CounterRequest&, const std::function<void()>&,
                     const std::function<void(const wire::Counters&)>&) {
  refuse();
}

wire::Samples sampleCounters(engine::Executor&, std::int64_t, const std::function<void()>&) { refuse(); }

}  // namespace isobar::profiler
