#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <csignal>

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/registry.h"
#include "profiler/capture/capture_file.h"
#include "profiler/session/describe.h"
#include "profiler/session/session.h"

namespace isobar::app {
namespace {

using engine::InputError;

constexpr std::uint64_t kEventsInDetail = 2'000'000;
constexpr std::int64_t kUsualFrames = 40;

volatile std::sig_atomic_t interrupted = 0;

std::optional<int> parseInteger(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::pair<std::string, engine::BlockShape> parseBlock(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string_view shape = equals == std::string_view::npos ? "" : text.substr(equals + 1);
  const std::size_t times = shape.find_first_of("xX");
  const auto x = parseInteger(shape.substr(0, times));
  const auto y = times == std::string_view::npos ? 1 : parseInteger(shape.substr(times + 1));
  if (!x || !y) throw InputError(fmt::format("--block takes KERNEL=X or KERNEL=XxY, not '{}'.", text));
  return {std::string(text.substr(0, equals)), {*x, *y}};
}

wire::Slice parseSlice(const wire::RunInfo& run, std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto level = colon == std::string_view::npos ? 1 : parseInteger(text.substr(colon + 1));
  if (!level || *level < 1)
    throw InputError(fmt::format("--field takes NAME or NAME:LEVEL, with levels from 1, not '{}'.", text));
  std::vector<std::string> names;
  for (const wire::FieldInfo& field : run.fields()) names.push_back(field.name());
  const auto found = std::ranges::find(names, text.substr(0, colon));
  if (found == names.end()) {
    throw InputError(
        fmt::format("There is no field '{}'; the fields are {}.", text.substr(0, colon), fmt::join(names, ", ")));
  }
  wire::Slice slice;
  slice.set_field(static_cast<int>(found - names.begin()));
  slice.set_level(*level - 1);
  return slice;
}

/// One run from the command line, from its settings to its report.
class BatchRun {
 public:
  BatchRun(const RunOptions& options, profiler::Session& session, profiler::CaptureWriter* capture)
      : options_(options), session_(session), capture_(capture), steps_(stepsWanted()) {
    for (const std::string& field : options.fields)
      session.requireSlice(slices_.emplace_back(parseSlice(session.info(), field)));
    for (int field = 0; capture && options.fields.empty() && field < std::min(2, session.info().fields_size());
         ++field) {
      slices_.emplace_back().set_field(field);
    }
    frameEvery_ = options.frameEvery.value_or(std::max<std::int64_t>(1, (steps_ + kUsualFrames - 1) / kUsualFrames));
  }

  /// The capture is completed even if the run fails or is interrupted.
  void run() {
    for (const wire::Record& record : session_.opening()) write(record);
    if (capture_) capture_->publish();
    try {
      advanceToEnd();
      if (options_.counters) measure();
      finish(wire::Status::FINISHED);
    } catch (const engine::RunError& error) {
      wire::Record notice;
      notice.mutable_notice()->set_level(wire::Notice::FAILURE);
      notice.mutable_notice()->set_text(error.what());
      write(notice);
      finish(wire::Status::FAILED);
      throw;
    }
  }

  Report report() const {
    const engine::WorkloadFacts& facts = session_.facts();
    const wire::RunInfo& run = session_.info();
    const double seconds = session_.busySeconds();
    Report report;
    report.json = {{"workload", run.workload()},
                   {"backend", run.device().backend()},
                   {"device", run.device().name()},
                   {"settings", std::map(run.settings().begin(), run.settings().end())},
                   {"steps", steps_},
                   {"seconds", seconds}};
    report.addLine(run.title());
    report.addLine(fmt::format("Live on {}: {} step{} in {}", deviceText(run.device()), steps_, steps_ == 1 ? "" : "s",
                               engine::durationText(1e9 * seconds)));
    std::vector<engine::Metric> figures = facts.sizes;
    if (facts.stepSeconds > 0) figures.push_back({"days", "Model time", "days", facts.stepSeconds * steps_ / 86400});
    figures.push_back({"time_us", "Time a step", "µs", steps_ > 0 ? 1e6 * seconds / steps_ : 0});
    figures.push_back({facts.rateKey, "Rate", facts.rateUnit, steps_ > 0 ? facts.workPerStep * steps_ / seconds : 0});
    for (const engine::Metric& figure : figures) report.addMetric(profiler::describe(figure));
    for (const wire::Metric& metric : status_.metrics()) report.addMetric(metric);
    if (!totals_.types().empty()) report.addTrace(totals_, {counters_.kernels().begin(), counters_.kernels().end()});
    for (const auto& [key, text] :
         {std::pair{"why_untraced", run.why_untraced()}, {"why_no_counters", counters_.why_unavailable()}}) {
      if (text.empty()) continue;
      report.json[key] = text;
      report.addLine(text);
    }
    return report;
  }

 private:
  std::int64_t stepsWanted() const {
    const engine::WorkloadFacts& facts = session_.facts();
    if (!options_.days) return options_.steps.value_or(facts.usualSteps);
    if (facts.stepSeconds == 0) throw InputError("This workload has no model time; give --steps instead of --days.");
    return static_cast<std::int64_t>(std::ceil(*options_.days * 86400 / facts.stepSeconds * (1 - 1e-12)));
  }

  void write(const wire::Record& record) {
    if (capture_) capture_->write(record);
  }

  void writeActivity() {
    wire::Record record = session_.takeActivity();
    eventsSeen_ += record.activity().events().track_size();
    if (capture_ && eventsSeen_ > kEventsInDetail) profiler::omitEvents(*record.mutable_activity());
    totals_.add(record.activity());
    write(record);
  }

  void advanceToEnd() {
    const bool showsProgress = isatty(STDERR_FILENO) != 0;
    const bool keepsFrames = capture_ && session_.hasState();
    for (const wire::Slice& slice : slices_) write(session_.frame(slice, 0));
    while (session_.step() < steps_ && !interrupted) {
      const std::int64_t toFrame = keepsFrames ? frameEvery_ - session_.step() % frameEvery_ : steps_;
      session_.advance(std::min({session_.stepsLasting(0.1), toFrame, steps_ - session_.step()}));
      if (keepsFrames && (session_.step() % frameEvery_ == 0 || session_.step() == steps_)) {
        for (const wire::Slice& slice : slices_) write(session_.frame(slice, session_.step()));
      }
      writeActivity();
      if (showsProgress) fmt::print(stderr, "Step {} of {}\r", session_.step(), steps_);
    }
    if (showsProgress) fmt::print(stderr, "\033[K");
    if (session_.step() < steps_)
      throw engine::RunError(fmt::format("The run was interrupted after step {}.", session_.step()));
  }

  void measure() {
    const wire::Record record = session_.measure("");
    counters_ = record.counters();
    write(record);
  }

  void finish(wire::Status::State state) {
    if (state == wire::Status::FINISHED) {
      for (const engine::Metric& metric : session_.finalMetrics()) *status_.add_metrics() = profiler::describe(metric);
      writeActivity();
    }
    status_.set_state(state);
    status_.set_step(session_.step());
    if (session_.step() > 0)
      status_.set_steps_per_second(static_cast<double>(session_.step()) / session_.busySeconds());
    wire::Record record;
    *record.mutable_status() = status_;
    write(record);
    if (capture_) capture_->finish();
  }

  const RunOptions& options_;
  profiler::Session& session_;
  profiler::CaptureWriter* capture_;
  std::int64_t steps_;
  std::vector<wire::Slice> slices_;
  std::int64_t frameEvery_ = 1;
  std::uint64_t eventsSeen_ = 0;
  profiler::Totals totals_;
  wire::Counters counters_;
  wire::Status status_;
};

}  // namespace

void runCommand(const RunOptions& options, bool json) {
  // Whatever can be refused without building the workload is refused first.
  const engine::WorkloadType& type = engine::workloadType(options.workload);
  const engine::Settings settings(type.parameters, options.settings);
  std::vector<std::pair<std::string, engine::BlockShape>> blocks;
  std::ranges::transform(options.blocks, std::back_inserter(blocks), parseBlock);
  const engine::Device device = engine::chooseDevice(options.device.backend, options.device.gpu);
  const engine::Overwrite overwrite = options.force ? engine::Overwrite::Allow : engine::Overwrite::Refuse;
  if (!options.output.empty()) engine::requireWritable(options.output, overwrite);

  profiler::Session session(device, type, settings,
                            {.trace = options.trace || options.counters || !options.output.empty(),
                             .keepHistory = false,
                             .expectCounters = false});
  for (const auto& [kernel, shape] : blocks) session.setShape(kernel, shape);

  struct sigaction once {};
  once.sa_handler = [](int) { interrupted = 1; };
  once.sa_flags = SA_RESETHAND | SA_RESTART;  // A second signal ends the program at once.
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &once, nullptr);

  std::optional<profiler::CaptureWriter> capture;
  if (!options.output.empty()) capture.emplace(options.output, overwrite);
  BatchRun batch(options, session, capture ? &*capture : nullptr);
  batch.run();
  batch.report().print(json);
}

}  // namespace isobar::app
