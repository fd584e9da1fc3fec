#include <fmt/format.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "app/cli/curves.h"
#include "app/cli/explain.h"
#include "app/cli/report.h"
#include "app/cli/run_files.h"
#include "app/cli/set_up.h"
#include "app/cli/slices.h"
#include "app/worker/request.h"
#include "app/worker/studies.h"
#include "app/worker/supervisor.h"
#include "engine/core/error.h"
#include "engine/core/interrupts.h"
#include "engine/core/kernel_block.h"
#include "engine/core/text.h"
#include "engine/exec/ranks.h"
#include "engine/fields/checkpoint.h"
#include "profiler/capture/capture_file.h"
#include "profiler/session/describe.h"
#include "profiler/session/tour.h"
#include "profiler/trace/names.h"

namespace isobar::app {
namespace {

using engine::InputError;

constexpr std::uint64_t kEventsInDetail = 2'000'000;
constexpr std::int64_t kUsualFrames = 40;

std::int64_t stepsIn(const Length& length, const engine::WorkloadFacts& facts) {
  if (!length.days) return length.steps.value_or(facts.usualSteps);
  if (facts.stepSeconds == 0) throw InputError("This workload has no model time; give --steps instead of --days.");
  return static_cast<std::int64_t>(std::ceil(*length.days * 86400 / facts.stepSeconds * (1 - 1e-12)));
}

std::int64_t endStepOf(const RunOptions& options, const profiler::Session& session) {
  if (options.length.isGiven()) return session.step() + stepsIn(options.length, session.facts());
  const std::int64_t end = stepsIn(options.end, session.facts());
  if (!options.restart.empty() && end <= session.step()) {
    throw InputError(
        fmt::format("{} is at step {}, where its run ends; say how much further to go with --days or --steps.",
                    options.restart, session.step()));
  }
  return end;
}

/// One run from the command line, from its settings to its report.
class BatchRun {
 public:
  BatchRun(const WorkloadOptions& workload, const RunOptions& options, profiler::Session& session,
           profiler::CaptureWriter* capture)
      : options_(options),
        request_(workload.request()),
        withCounters_(workload.counters),
        keepsMesh_(!workload.noFields),
        session_(session),
        capture_(capture),
        firstStep_(session.step()),
        endStep_(endStepOf(options, session)),
        steps_(endStep_ - firstStep_),
        files_(options, workload.overwrite(), session, endStep_) {
    for (const std::string& field : options.fields) slices_.push_back(parseSlice(session.info(), field));
    for (int field = 0;
         capture && keepsMesh_ && options.fields.empty() && field < std::min(2, session.info().fields_size());
         ++field) {
      slices_.emplace_back().set_field(field);
    }
    frameEvery_ = options.frameEvery.value_or(std::max<std::int64_t>(1, (steps_ + kUsualFrames - 1) / kUsualFrames));
  }

  /// The capture is completed even if the run fails or is interrupted.
  void run() {
    for (const wire::Record& record : session_.opening()) write(record);
    if (!captureFailure_.empty()) throw engine::RunError(captureFailure_);
    if (capture_) capture_->publish();
    try {
      advanceToEnd();
      measure();
      finish(wire::Status::FINISHED);
    } catch (const engine::RunError& error) {
      write(profiler::noticeOf(wire::Notice::FAILURE, files_.withoutFolders(error.what())));
      writeLastActivity();
      finish(wire::Status::FAILED);
      throw;
    }
    if (!captureFailure_.empty()) throw files_.stoppage(captureFailure_);
  }

  Report report() const {
    const engine::WorkloadFacts& facts = session_.facts();
    const wire::RunInfo& run = session_.info();
    const double seconds = session_.busySeconds();
    Report report;
    report.json = {{"workload", run.workload()},
                   {"title", run.title()},
                   {"work_per_step", facts.workPerStep},
                   {"backend", run.device().backend()},
                   {"device", run.device().name()},
                   {"settings", std::map(run.settings().begin(), run.settings().end())},
                   {"ranks", std::max(1, run.ranks())},
                   {"threads", session_.executor().isGpu() ? 0 : run.device().units()},
                   {"steps", steps_},
                   {"first_step", firstStep_},
                   {"last_step", endStep_},
                   {"seconds", seconds}};
    report.addLine(run.title());
    report.addLine(
        fmt::format("Live on {}{}: {} step{} in {}", run.ranks() > 1 ? fmt::format("{} ranks of ", run.ranks()) : "",
                    deviceText(run.device()), steps_, steps_ == 1 ? "" : "s", engine::durationText(1e9 * seconds)));
    std::vector<engine::Metric> figures = facts.sizes;
    if (facts.stepSeconds > 0)
      figures.push_back({"days", "Model time", facts.stepSeconds * endStep_ == 86400 ? "day" : "days",
                         facts.stepSeconds * endStep_ / 86400});
    figures.push_back({"time_us", "Time a step", "µs", steps_ > 0 ? 1e6 * seconds / steps_ : 0});
    figures.push_back({facts.rateKey, "Rate", facts.rateUnit, steps_ > 0 ? facts.workPerStep * steps_ / seconds : 0});
    for (const engine::Metric& figure : figures) report.addMetric(profiler::describe(figure));
    for (const wire::Metric& metric : status_.metrics()) report.addMetric(metric);
    files_.describe(report);
    if (!totals_.types().empty()) report.addTrace(totals_, {counters_.kernels().begin(), counters_.kernels().end()});
    describeCurves(seen_.findings().curves(), report);
    describeTuned(seen_, report);
    if (options_.explain) explain(seen_, report);
    for (const auto& [key, text] :
         {std::pair{"why_untraced", run.why_untraced()}, {"why_no_counters", counters_.why_unavailable()}}) {
      if (text.empty()) continue;
      report.json[key] = text;
      report.addLine(text);
    }
    return report;
  }

 private:
  /// If the capture fails, the run still saves its checkpoint before it stops.
  void keep(const wire::Record& record) {
    try {
      if (capture_) capture_->write(record);
    } catch (const engine::RunError& error) {
      captureFailure_ = error.what();
      capture_ = nullptr;
    }
  }

  void write(const wire::Record& record) {
    if (keepsMesh_ || !record.has_mesh()) keep(record);
    if (!record.has_frame() && !record.has_mesh() && (options_.explain || !record.has_activity()))
      seen_.apply(wire::Record(record));
  }

  void writeActivity() {
    wire::Record record = session_.takeActivity();
    eventsSeen_ += record.activity().events().track_size();
    if (capture_ && eventsSeen_ > kEventsInDetail) profiler::omitEvents(*record.mutable_activity());
    totals_.add(record.activity());
    write(record);
  }

  /// The launches of a step that failed are worth keeping, if the device can still give them.
  void writeLastActivity() {
    try {
      writeActivity();
    } catch (const engine::RunError&) {
      return;
    }
  }

  void writeFrames() {
    for (const wire::Slice& slice : slices_) write(session_.frame(slice, session_.step()));
    if (capture_ && session_.hasState()) write(session_.readings(session_.step()));
  }

  void advanceToEnd() {
    const bool showsProgress = isatty(STDERR_FILENO) != 0;
    const bool keepsFrames = capture_ && session_.hasState();
    if (keepsFrames) writeFrames();
    files_.update();
    while (session_.step() < endStep_ && !isInterrupted_() && !files_.hasFailed() && captureFailure_.empty()) {
      const std::int64_t toFrame = keepsFrames ? frameEvery_ - session_.step() % frameEvery_ : steps_;
      session_.advance(
          std::min({session_.stepsLasting(0.1), toFrame, files_.stepsToNext(), endStep_ - session_.step()}));
      if ((keepsFrames && session_.step() % frameEvery_ == 0) || session_.step() == endStep_) writeFrames();
      files_.update();
      writeActivity();
      if (showsProgress) fmt::print(stderr, "Step {} of {}\r", session_.step(), endStep_);
    }
    if (showsProgress) fmt::print(stderr, "\033[K");
    files_.finish();
    if (!captureFailure_.empty()) throw files_.stoppage(captureFailure_);
    if (session_.step() < endStep_)
      throw files_.stoppage(fmt::format("The run was interrupted after step {}", session_.step()));
  }

  void measure() {
    if (!withCounters_ && !options_.explain) return;
    const wire::Record record = session_.measure("", options_.explain);
    counters_ = record.counters();
    write(record);
    if (!options_.explain || !session_.executor().isGpu()) return;
    write(session_.ceilings());
    for (const wire::KernelInfo& kernel : seen_.kernels()) {
      try {
        write(session_.mapBlocks(kernel.name()));
      } catch (const InputError& refusal) {
        fmt::print(stderr, "{}\n", refusal.what());
      }
    }
    if (capture_ && counters_.kernels_size() > 0) write(session_.sample());
  }

  /// It comes after the report's totals, which are of the run alone.
  void tour() {
    const profiler::Sweeper sweep = [this](const wire::Tune& trials, const profiler::RecordSink& sink) {
      typeOf(request_).build ? superviseTuning(request_, trials, sink, isInterrupted_)
                             : session_.tune(trials, sink, isInterrupted_);
    };
    profiler::tourKernels(
        session_, {}, sweep, [this](const wire::Record& record) { keep(record); }, isInterrupted_);
  }

  void study() {
    if (!typeOf(request_).study) return;
    session_.stopTracing();
    wire::Study request;
    *request.mutable_run() = request_;
    runStudy(
        request, [this](const wire::Record& record) { write(record); }, isInterrupted_);
  }

  void finish(wire::Status::State state) {
    if (state == wire::Status::FINISHED) {
      for (const engine::Metric& metric : session_.finalMetrics()) *status_.add_metrics() = profiler::describe(metric);
      files_.saveResult();
      writeActivity();
      if (options_.demo) tour();
      study();
    }
    status_.set_state(state);
    status_.set_step(session_.step());
    if (session_.step() > firstStep_)
      status_.set_steps_per_second(static_cast<double>(session_.step() - firstStep_) / session_.busySeconds());
    wire::Record record;
    *record.mutable_status() = status_;
    write(record);
    if (capture_) capture_->finish();
  }

  const RunOptions& options_;
  wire::Start request_;
  bool withCounters_;
  bool keepsMesh_;
  bool (*isInterrupted_)() = engine::catchInterrupts();
  profiler::Session& session_;
  profiler::CaptureWriter* capture_;
  std::int64_t firstStep_;
  std::int64_t endStep_;
  std::int64_t steps_;
  RunFiles files_;
  std::vector<wire::Slice> slices_;
  std::string captureFailure_;
  std::int64_t frameEvery_ = 1;
  std::uint64_t eventsSeen_ = 0;
  profiler::Totals totals_;
  wire::Counters counters_;
  profiler::Recording seen_{profiler::Recording::Keep::Bounded};
  wire::Status status_;
};

}  // namespace

void runCommand(WorkloadOptions workload, RunOptions options, bool json) {
  // Whatever can be refused without building the workload is refused first.
  std::vector<std::pair<std::string, engine::BlockShape>> blocks;
  std::ranges::transform(options.blocks, std::back_inserter(blocks), engine::parseBlock);
  RunFiles::requireWritable(workload, options);
  if (options.demo && workload.output.empty())
    throw InputError("--demo needs a capture to write; give -o FILE.isobar.");
  if (engine::Ranks::world() && !engine::runnableType(workload.name).takesRanks)
    throw InputError(fmt::format("The workload {} runs on one rank.", workload.name));
  const std::int64_t firstStep = options.restart.empty() ? 0 : applyCheckpoint(workload, options);

  const bool isTraced = options.trace || options.explain || workload.counters || !workload.output.empty();
  profiler::Session session = openSession(workload.request(), {.trace = isTraced,
                                                               .keepHistory = false,
                                                               .expectCounters = false,
                                                               .useTuned = !options.untuned,
                                                               .usesRanks = true});
  for (const auto& [kernel, shape] : blocks) session.setShape(kernel, shape);
  if (!options.restart.empty()) {
    engine::fields::restoreCheckpoint(options.restart, session.workload(), session.executor());
    session.resumeAt(firstStep);
  }

  std::optional<profiler::CaptureWriter> capture;
  if (!workload.output.empty())
    capture.emplace(workload.output, workload.overwrite(),
                    options.demo ? profiler::CaptureWriter::Frames::Packed : profiler::CaptureWriter::Frames::Exact);
  BatchRun batch(workload, options, session, capture ? &*capture : nullptr);
  batch.run();
  batch.report().print(json);
}

}  // namespace isobar::app
