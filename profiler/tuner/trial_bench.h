#pragma once

#include <set>

#include "engine/exec/timing.h"
#include "engine/workload/workload.h"
#include "profiler/tuner/store.h"

namespace isobar::profiler {

/// Checks and times shapes of a workload's kernels, always from the state that it was made at.
/// The kernels keep their own shapes, and the state is left spoilt.
class TrialBench {
 public:
  /// Unless the workload has a reference of its own, runs a step with the defaults to be one. Throws RunError if that
  /// fails. Here and in `check`, `onReady` is called between making the code ready and running it.
  TrialBench(engine::Executor& executor, engine::Workload& workload, const std::function<void()>& onReady);

  /// Runs one step with the shape and compares what it computed. After a CRASHED trial the device may be unusable.
  wire::Trial check(const std::string& kernel, const engine::BlockShape& shape, const std::function<void()>& onReady);
  /// Runs one step with all of these shapes. If it is right, `check` need not run another for any of them.
  void checkTogether(const TunedShapes& shapes);
  /// Times the kernel's first launch of a step in each of some shapes that passed their checks.
  std::vector<engine::Timing> time(const std::string& kernel, const std::vector<engine::BlockShape>& shapes,
                                   const engine::TimingPlan& plan);
  /// Their counters. Throws RunError where those are denied.
  wire::Counters count(const std::string& kernel, const std::vector<engine::BlockShape>& shapes);
  /// Whole steps, with the defaults and with `shapes`.
  std::vector<engine::Timing> timeSteps(const TunedShapes& shapes);

 private:
  void restore();
  std::string mismatch();
  void withShapes(const std::string& kernel, const std::vector<engine::BlockShape>& shapes,
                  const std::function<void(const std::vector<std::function<void()>>& launches)>& use);

  engine::Executor& executor_;
  engine::Workload& workload_;
  engine::Buffer state_;
  std::vector<engine::Output> outputs_;
  std::vector<engine::Buffer> references_;
  std::set<std::pair<std::string, std::string>> passed_;  // Kernels and shapes.
};

}  // namespace isobar::profiler
