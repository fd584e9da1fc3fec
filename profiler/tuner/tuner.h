#pragma once

#include "engine/workload/workload.h"
#include "profiler/tuner/store.h"

namespace isobar::profiler {

struct TuningJob {
  engine::Executor& executor;
  engine::Workload& workload;
  const TuningStore& store;
  const wire::Tune& request;
  const RecordSink& sink;
  const std::function<bool()>& isCancelled;
};

/// Sweeps or searches as the request says, sending `trying` before every launch, each `trial`, and lastly `tuned`.
/// A trial is announced twice: before its code is made ready, which includes any checked launch, and before it runs.
/// After a trial that crashed the device it throws RunError instead, and a fresh process must go on.
void runTuner(const TuningJob& job);

}  // namespace isobar::profiler
