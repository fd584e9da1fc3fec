#pragma once

// The seam in front of CUPTI: nothing here needs its headers.

#include <functional>
#include <memory>

#include "engine/exec/executor.h"
#include "profiler/cupti/metric_plan.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/tracer.h"

namespace isobar::profiler {

/// Traces kernels, copies, memsets, runtime calls and NVTX ranges. One may exist at a time.
/// Throws RunError when CUPTI is missing or another profiler has it.
std::unique_ptr<Tracer> makeGpuTracer(const engine::Executor& executor, ActivityBuilder& builder);

/// Starts the half-second set-up of the counters in the background, once, so that the first measurement is quick.
void prepareCounters(const engine::Device& device);

/// Which launches to read the counters of, and how much.
struct CounterRequest {
  const engine::Kernel* only = nullptr;  ///< Null for each kernel.
  std::size_t mostLaunches = 32;         ///< Setting up takes longer for more.
  MetricSet set = MetricSet::Basic;      ///< For any other, each launch is replayed: a few dozen times in detail.
  bool everyLaunch = false;              ///< Rather than each kernel's first.
};

/// Calls `launch` once, and reads the counters of the launches wanted. The tracer must be
/// suspended. The readings are delivered before the range profiler is shut down.
/// Throws RunError, with the remedy, where counters are denied.
void measureCounters(engine::Executor& executor, const CounterRequest& request, const std::function<void()>& launch,
                     const std::function<void(const wire::Counters&)>& deliver);

/// Samples the whole GPU's counters at an interval while `work` runs, which may be traced. Times are on the clock of
/// nowNs. Throws as measureCounters does.
wire::Samples sampleCounters(engine::Executor& executor, std::int64_t intervalNs, const std::function<void()>& work);

}  // namespace isobar::profiler
