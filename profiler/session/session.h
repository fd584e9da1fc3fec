#pragma once

#include <functional>

#include "engine/workload/workload.h"
#include "profiler/cupti/metric_plan.h"
#include "profiler/session/checkpoints.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/tracer.h"
#include "profiler/tuner/store.h"

namespace isobar::profiler {

class Crew;
struct CounterRequest;

struct SessionOptions {
  bool trace = true;
  bool keepHistory = true;  ///< Needed to reset, or to show an earlier step.
  bool expectCounters = true;
  bool useTuned = true;      ///< Start with the stored winners for this device and size.
  bool isForTrials = false;  ///< None of the user's shapes is launched, even to check it, until `tune` announces it.
  bool usesRanks = false;    ///< If the process has some, and the workload takes them.
};

/// One workload running on one device under the profiler. The command line and the worker both drive it, and what
/// it returns is the record stream. Nothing but `advance` and `reset` changes what later steps compute.
class Session {
 public:
  Session(const engine::Device& device, const engine::WorkloadType& type, const engine::Settings& settings,
          SessionOptions options);

  const engine::WorkloadFacts& facts() const { return workload_->facts(); }
  const engine::Executor& executor() const { return *executor_; }
  engine::Executor& executor() { return *executor_; }
  /// Holds the state of the step last advanced to or sought.
  engine::Workload& workload() { return *workload_; }
  /// The workload's state has been replaced with that after `step` steps.
  void resumeAt(std::int64_t step) { step_ = furthestStep_ = held_ = step; }
  /// Goes on from another session's latest step and state, if the two differ only in variant, precision or device.
  /// Earlier steps are then this session's own, recomputed from the start.
  void takeOver(Session& other);
  const wire::RunInfo& info() const { return info_; }
  /// The records that begin a recording: the run, its mesh and its kernels.
  std::vector<wire::Record> opening() const;
  /// The tunable ones.
  std::vector<wire::KernelInfo> kernels() const;

  /// Steps done.
  std::int64_t step() const { return step_; }
  /// The most that have been done, before any reset. Of fields that are read from files, the last time.
  std::int64_t furthestStep() const { return furthestStep_; }
  /// False when every step gives the same fields.
  bool hasState() const { return !workload_->state().empty(); }
  /// Time spent computing them, which leaves out set-up, output and waiting.
  double busySeconds() const { return busySeconds_; }
  /// How many steps take about this long, judging by the last ones; at least one.
  std::int64_t stepsLasting(double seconds) const;

  /// Throws RunError if a step goes wrong; `step()` is then what it was before the call.
  void advance(std::int64_t steps);
  /// The run goes on from `step`, which is at most `furthestStep()`.
  void reset(std::int64_t step = 0) { step_ = step; }

  /// Throws InputError for an unknown kernel.
  void requireKernel(const std::string& kernel) const { executor_->kernel(kernel); }
  /// Throws InputError for an unknown kernel or an impossible shape.
  wire::Record setShape(const std::string& kernel, const engine::BlockShape& shape);
  /// Traces the next step and undoes it.
  void trialStep();
  /// The first trial after a wait finds cold caches, so this runs a few where they are quick.
  void timeShapes();
  /// Counters of one kernel, or of all for an empty name, from a step that is then undone. Where there are none,
  /// the record says why. `early` gets it as soon as it is known, before tracing has been restored.
  wire::Record measure(const std::string& kernel, bool inDetail = false, const RecordSink& early = {});
  /// The same for each of the step's first launches, in order.
  wire::Counters countLaunches(MetricSet set, std::size_t launches);

  // These three need a GPU, and throw InputError without one.
  wire::Record mapBlocks(const std::string& kernel);
  wire::Record ceilings();
  /// Runs trial steps under the counter sampler. Where counters are denied, the record says so instead.
  wire::Record sample();

  /// Runs a sweep or a search from the present state, sending each trial and lastly the result. It changes no shape.
  /// Throws InputError for an unknown kernel, and RunError if the device fails.
  void tune(wire::Tune request, const RecordSink& sink, const std::function<bool()>& isCancelled);
  /// Gives every kernel its stored winner, or else its default, and returns their records.
  std::vector<wire::Record> applyTuning();
  const TuningStore& tuningStore() const { return store_; }

  /// Makes the state that of `step`, up to `furthestStep()`, recomputing from a checkpoint if need be. Returns false if
  /// it stopped short because `abandon` said so; another call goes on from there.
  bool seek(std::int64_t step, const std::function<bool()>& abandon = {});
  /// Keeps the state last sought, so that a long recomputation can give way to the run and then go on from here.
  /// Returns false if there is no room for it.
  bool bookmark() { return held_ < 0 || checkpoints_.bookmark(held_); }
  const Checkpoints& checkpoints() const { return checkpoints_; }
  /// Throws InputError for a field or level that the workload lacks.
  void requireSlice(const wire::Slice& slice) const;
  wire::Record frame(const wire::Slice& slice, std::int64_t step);
  std::vector<engine::Metric> metrics(std::int64_t step);
  /// The same, as a `readings` record.
  wire::Record readings(std::int64_t step);
  std::vector<engine::Metric> finalMetrics();

  /// A process traces one GPU session at a time, so one must stop before another starts.
  void startTracing();
  void stopTracing();

  /// What has been traced since the last call.
  wire::Record takeActivity();

 private:
  wire::Record kernelRecord(const engine::Kernel& kernel) const;
  wire::Record count(const CounterRequest& request, const RecordSink& early);
  void requireGpu(const char* feature) const;
  std::string whyNoCounters() const;
  void untraced(const std::string& why, const std::function<void()>& work);
  void stepAndUndo(const std::function<void()>& step);

  std::unique_ptr<engine::Executor> executor_;
  std::unique_ptr<engine::Workload> workload_;
  Crew* crew_;  // The workload, if it is on several ranks.
  wire::RunInfo info_;
  TuningStore store_;
  TunedShapes tuned_;
  Checkpoints checkpoints_;
  ActivityBuilder builder_;
  std::unique_ptr<Tracer> tracer_;
  std::int64_t step_ = 0;
  std::int64_t furthestStep_ = 0;
  std::int64_t held_ = 0;  // The step whose state the workload holds, or -1 after one that must not be used.
  std::int64_t takenOverAt_ = 0;
  double busySeconds_ = 0;
  double secondsPerStep_ = 0;
};

}  // namespace isobar::profiler
