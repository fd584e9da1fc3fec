#pragma once

// The seam in front of CUPTI: nothing here needs its headers.

#include <functional>
#include <memory>

#include "engine/exec/executor.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/tracer.h"

namespace isobar::profiler {

/// Traces kernels, copies, memsets, runtime calls and NVTX ranges. One may exist at a time.
/// Throws RunError when CUPTI is missing or another profiler has it.
std::unique_ptr<Tracer> makeGpuTracer(const engine::Executor& executor, ActivityBuilder& builder);

/// Starts the half-second set-up of the counters in the background, once, so that the first measurement is quick.
void prepareCounters(const engine::Device& device);

/// Calls `step` once, and reads the counters of the first launch of `only`, or of each kernel if that is null.
/// The tracer must be suspended. Throws RunError, with the remedy, where counters are denied.
/// The readings are delivered before the range profiler is shut down, which is slow.
void measureCounters(engine::Executor& executor, const engine::Kernel* only, const std::function<void()>& step,
                     const std::function<void(const wire::Counters&)>& deliver);

}  // namespace isobar::profiler
