#include "profiler/session/session.h"

#include <algorithm>
#include <sstream>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/workload/state.h"
#include "profiler/capture/field_axes.h"
#include "profiler/capture/shapes.h"
#include "profiler/cupti/gpu_profiling.h"
#include "profiler/session/cpu_tracer.h"
#include "profiler/session/crew.h"
#include "profiler/session/describe.h"

namespace isobar::profiler {
namespace {

/// A capture is shared, and a path may hold its owner's name.
void dropFolders(const engine::WorkloadType& type, google::protobuf::Map<std::string, std::string>& settings) {
  using Kind = engine::Parameter::Kind;
  for (const engine::Parameter& parameter : type.parameters) {
    const bool holdsPaths = parameter.kind == Kind::File || parameter.kind == Kind::Paths
                            || parameter.kind == Kind::Array || parameter.takesToml;
    if (!holdsPaths || !settings.contains(parameter.name)) continue;
    std::string& names = settings[parameter.name];
    std::istringstream paths(std::exchange(names, {}));
    for (std::string line; std::getline(paths, line);) {
      const std::filesystem::path path(line);
      names += (names.empty() ? "" : "\n") + (path.has_filename() ? path : path.parent_path()).filename().string();
    }
  }
}

}  // namespace

Session::Session(const engine::Device& device, const engine::WorkloadType& type, const engine::Settings& settings,
                 SessionOptions options)
    : executor_(engine::Executor::create(device)),
      workload_(options.usesRanks && type.takesRanks && engine::Ranks::world()
                    ? std::make_unique<Crew>(*executor_, type, settings)
                    : type.create(*executor_, settings)),
      crew_(dynamic_cast<Crew*>(workload_.get())),
      info_(describe(workload_->facts())),
      store_(device, workload_->facts().sizeKey),
      checkpoints_(*executor_, workload_->state(),
                   options.keepHistory ? Checkpoints::affordable(*executor_, workload_->state().size()) : 0),
      builder_(engine::nowNs()),
      tracer_(std::make_unique<Tracer>()) {
  info_.set_workload(type.name);
  *info_.mutable_device() = describe(device);
  if (crew_) {
    info_.set_ranks(executor_->ranks()->count());
    checkpoints_.onCopy = std::bind_front(&Crew::shareCopy, crew_);
  }
  info_.mutable_settings()->insert(settings.values().begin(), settings.values().end());
  for (auto* values : {info_.mutable_settings(), info_.mutable_whole_settings()}) dropFolders(type, *values);
  furthestStep_ = std::max(info_.times_size() - 1, 0);
  if (options.useTuned) applyTuning();
  for (const engine::Kernel& kernel : executor_->kernels()) {
    // The user's kernel has its checked launch now, rather than within the first step's time.
    if (kernel.spec.precompile && !options.isForTrials) executor_->reshaped(kernel, kernel.shape);
  }
  checkpoints_.offer(0);
  executor_->synchronize();
  if (options.trace) startTracing();
  if (options.trace && options.expectCounters && whyNoCounters().empty()) prepareCounters(device);
}

void Session::takeOver(Session& other) {
  const std::vector<engine::StateArray>& arrays = facts().stateArrays;
  if (arrays.empty() || other.step() == 0 || other.info().workload() != info_.workload()
      || !engine::isSameProblem(facts().settings, other.facts().settings))
    return;
  untraced("Taking over the state", [&] {
    other.seek(other.step());
    for (std::size_t array = 0; array < arrays.size(); ++array) {
      for (const engine::Rows rows : piecesOf(arrays[array])) {
        workload_->writeRows(*executor_, arrays[array], rows,
                             other.workload().readRows(other.executor(), other.facts().stateArrays[array], rows));
      }
    }
  });
  resumeAt(other.step());
  checkpoints_.pin(takenOverAt_ = step_);
  info_.set_taken_over_at(step_);
}

void Session::startTracing() {
  try {
    tracer_ = crew_ ? crew_->trace(builder_) : makeTracer(*executor_, builder_);
  } catch (const engine::RunError& error) {
    info_.set_why_untraced(error.what());
  }
}

void Session::stopTracing() {
  executor_->synchronize();
  tracer_->collect();
  tracer_ = std::make_unique<Tracer>();
}

std::vector<wire::Record> Session::opening() const {
  std::vector<wire::Record> records;
  *records.emplace_back().mutable_run() = info_;
  if (facts().mesh) *records.emplace_back().mutable_mesh() = describe(*facts().mesh);
  for (const wire::KernelInfo& kernel : kernels()) *records.emplace_back().mutable_kernel() = kernel;
  return records;
}

std::vector<wire::KernelInfo> Session::kernels() const {
  std::vector<wire::KernelInfo> all;
  for (const engine::Kernel& kernel : executor_->kernels()) {
    if (kernel.spec.tunable) all.push_back(kernelRecord(kernel).kernel());
  }
  return all;
}

std::int64_t Session::stepsLasting(double seconds) const {
  return secondsPerStep_ > 0 ? static_cast<std::int64_t>(std::clamp(seconds / secondsPerStep_, 1.0, 4096.0)) : 1;
}

void Session::advance(std::int64_t steps) {
  if (step_ < takenOverAt_) {
    // The run is going over that ground itself, and will round in its own way.
    checkpoints_.forgetFrom(std::exchange(takenOverAt_, 0));
    if (held_ > step_) held_ = -1;
    furthestStep_ = step_;
  }
  seek(step_);
  held_ = -1;
  const std::int64_t start = engine::nowNs();
  for (std::int64_t number = step_ + 1; number <= step_ + steps; ++number) {
    tracer_->beginStep(number);
    workload_->step(number);
    tracer_->endStep();
    checkpoints_.offer(number);
  }
  workload_->check();
  const double seconds = engine::secondsSince(start);
  held_ = step_ += steps;
  furthestStep_ = std::max(furthestStep_, step_);
  busySeconds_ += seconds;
  secondsPerStep_ = seconds / static_cast<double>(steps);
}

wire::Record Session::kernelRecord(const engine::Kernel& kernel) const {
  wire::Record record;
  *record.mutable_kernel() = describe(*executor_, kernel);
  if (tuned_.contains(kernel.spec.name))
    *record.mutable_kernel()->mutable_tuned_shape() = toWire(tuned_.at(kernel.spec.name));
  return record;
}

wire::Record Session::setShape(const std::string& kernel, const engine::BlockShape& shape) {
  engine::Kernel& changed = executor_->kernel(kernel);
  executor_->synchronize();
  tracer_->collect();  // While the kernel still has the code and knobs that its launches had.
  const auto change = [&] { executor_->setShape(changed, shape); };
  changed.spec.precompile&& shape != changed.shape ? untraced("Compiling and checking", change) : change();
  if (crew_) crew_->shareShape(kernel, shape);
  secondsPerStep_ = 0;
  return kernelRecord(changed);
}

std::vector<wire::Record> Session::applyTuning() {
  tuned_ = store_.load();
  std::vector<wire::Record> records;
  for (const engine::Kernel& kernel : executor_->kernels()) {
    const std::string name = kernel.spec.name;
    if (!kernel.spec.tunable) continue;
    try {
      records.push_back(setShape(name, tuned_.contains(name) ? tuned_.at(name) : kernel.spec.defaultShape));
    } catch (const engine::InputError&) {
      tuned_.erase(name);  // Another build's winner may not run in this one.
      records.push_back(setShape(name, kernel.spec.defaultShape));
    }
  }
  return records;
}

void Session::stepAndUndo(const std::function<void()>& step) {
  seek(step_);
  checkpoints_.park(step_);
  held_ = -1;
  step();
  try {
    workload_->check();
  } catch (const engine::RunError&) {
    // A blow-up is reported when the run itself reaches it. A failed device throws again here.
    executor_->synchronize();
  }
}

void Session::trialStep() {
  stepAndUndo([&] {
    tracer_->beginStep(0);
    workload_->step(step_ + 1);
    tracer_->endStep();
  });
}

void Session::timeShapes() {
  const std::int64_t startNs = engine::nowNs();
  for (int trial = 0; trial < 3 && (trial == 0 || engine::secondsSince(startNs) < 0.01); ++trial) trialStep();
}

void Session::untraced(const std::string& why, const std::function<void()>& work) {
  const std::int64_t start = engine::nowNs();
  executor_->synchronize();
  tracer_->suspend();
  try {
    work();
    executor_->synchronize();
  } catch (const std::exception&) {
    tracer_->resume();
    throw;
  }
  tracer_->resume();
  builder_.add({builder_.stepTrack(), builder_.type(wire::EventType::GAP, why), start, engine::nowNs()});
}

bool Session::seek(std::int64_t step, const std::function<bool()>& abandon) {
  if (held_ == step) return true;
  if (held_ == step_) checkpoints_.park(step_);
  if (const std::int64_t saved = checkpoints_.nearest(step); held_ < saved || held_ > step) {
    checkpoints_.restore(saved);
    held_ = saved;
  }
  if (held_ == step) return true;
  untraced("Recomputing an earlier step", [&] {
    do {
      const std::int64_t last = std::min(step, held_ + stepsLasting(0.01));
      while (held_ < last) workload_->step(++held_);
      workload_->check();
    } while (held_ < step && !(abandon && abandon()));
  });
  return held_ == step;
}

void Session::requireSlice(const wire::Slice& slice) const { profiler::requireSlice(info_, slice); }

wire::Record Session::frame(const wire::Slice& slice, std::int64_t step) {
  requireSlice(slice);
  seek(step);
  const std::vector<float> values = workload_->sample(slice.field(), slice.level());
  wire::Record record;
  wire::FieldFrame& sampled = *record.mutable_frame();
  sampled.set_step(step);
  sampled.set_field(slice.field());
  sampled.set_level(slice.level());
  sampled.mutable_values()->Add(values.begin(), values.end());
  return record;
}

std::vector<engine::Metric> Session::metrics(std::int64_t step) {
  seek(step);
  return workload_->metrics();
}

wire::Record Session::readings(std::int64_t step) {
  wire::Record record;
  record.mutable_readings()->set_step(step);
  for (const engine::Metric& metric : metrics(step)) *record.mutable_readings()->add_metrics() = describe(metric);
  return record;
}

std::vector<engine::Metric> Session::finalMetrics() {
  std::vector<engine::Metric> all = metrics(step_);
  for (engine::Metric& metric : workload_->finalMetrics()) all.push_back(std::move(metric));
  return all;
}

wire::Record Session::takeActivity() {
  executor_->synchronize();
  tracer_->collect();
  wire::Record record;
  *record.mutable_activity() = builder_.take();
  return record;
}

}  // namespace isobar::profiler
