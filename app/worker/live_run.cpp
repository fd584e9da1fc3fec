#include "app/worker/live_run.h"

#include <algorithm>

#include "app/worker/request.h"
#include "app/worker/supervisor.h"
#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "profiler/capture/field_axes.h"
#include "profiler/session/describe.h"
#include "profiler/session/tour.h"
#include "profiler/trace/names.h"

namespace isobar::app {
namespace {

constexpr double kBatchSeconds = 0.01;  // Commands wait for a batch to end, so this bounds their delay.
constexpr double kFrameSeconds = 1.0 / 30;
constexpr double kLongestFrameSeconds = 1.0 / 15;
constexpr double kMetricsSeconds = 0.25;
constexpr std::int64_t kReadingsInARun = 400;
constexpr double kLoopRestSeconds = 1.5;  // The last picture stays this long before a loop starts again.
constexpr double kIdleSeconds = 3600;

std::int64_t nanoseconds(double seconds) { return static_cast<std::int64_t>(1e9 * seconds); }

}  // namespace

void sendNotice(RecordSender& sender, wire::Notice::Level level, const std::string& text, bool wantsGrid) {
  wire::Record record = profiler::noticeOf(level, text);
  record.mutable_notice()->set_wants_grid(wantsGrid);
  sender.send(std::move(record));
}

LiveRun::LiveRun(const wire::Start& request, RecordSender& sender, const CommandQueue& commands)
    : request_(request),
      session_(openSession(request,
                           {.trace = !typeOf(request).readsFields, .useTuned = !request.untuned(), .usesRanks = true})),
      sender_(sender),
      commands_(commands),
      readsFiles_(profiler::isReadFromFiles(session_.info())),
      queries_(session_, sender, commands) {}

void LiveRun::open() {
  for (wire::Record& record : session_.opening()) sender_.send(std::move(record));
  needsTrial_ = request_.keeps_state();          // It may never play, and its kernels would then have no times.
  if (typeOf(request_).build) singleSteps_ = 1;  // The user's outputs hold nothing until the kernel has run.
  for (int field = 0; field < session_.info().fields_size(); ++field) {
    if (field == 0 || session_.info().fields(field).shape() != wire::FieldInfo::SPHERE)
      watched_.emplace_back().set_field(field);
  }
}

void LiveRun::setState(wire::Status::State state) {
  status_.set_state(state);
  needsReport_ = true;
}

void LiveRun::apply(const wire::Command& command) {
  const bool failed = status_.state() == wire::Status::FAILED;
  if (failed && (command.has_play() || command.has_step())) {
    throw engine::InputError("The run has failed; reset it or change its settings.");
  }
  if (command.has_play() || command.has_step() || command.has_reset()) shown_.reset();
  if (command.has_play()) {
    goal_ = command.play();
    nextStepNs_ = engine::nowNs();
    setState(wire::Status::RUNNING);
  } else if (command.has_step()) {
    readsFiles_ ? show(session_.step() + 1) : void(++singleSteps_);
    setState(wire::Status::PAUSED);
  } else if (command.has_reset()) {
    singleSteps_ = 0;
    session_.reset();
    setState(wire::Status::PAUSED);
  } else if (command.has_pause() || command.has_show()) {
    if (command.has_show()) show(command.show().step());
    setState(status_.state() == wire::Status::RUNNING ? wire::Status::PAUSED : status_.state());
  } else if (command.has_pace()) {
    const double pace = command.pace().steps_per_second();
    pace_ = pace > 0 ? std::clamp(pace, 1e-3, 1e6) : 0;
    nextStepNs_ = engine::nowNs();
  } else if (command.has_set_shape()) {
    needsTrial_ = true;  // Even if the shape is refused, since its checked launch clears the outputs.
    sender_.send(session_.setShape(command.set_shape().kernel(), profiler::fromWire(command.set_shape().shape())));
  } else if (command.has_cancel()) {
    // One that had begun has ended by now; this is for one that had not.
    wire::Record never;
    never.mutable_tuned()->set_was_cancelled(true);
    if (std::erase_if(probes_, [](const wire::Command& waiting) { return waiting.has_tune(); }) > 0)
      sender_.send(never);
  } else if (command.has_forget_tuning()) {
    session_.tuningStore().save({});
    for (wire::Record& record : session_.applyTuning()) sender_.send(std::move(record));
    needsTrial_ = true;
  } else if (command.has_measure() || command.has_tune() || command.has_map_blocks() || command.has_sample()) {
    const auto isSame = [&](const wire::Command& waiting) {
      return waiting.SerializeAsString() == command.SerializeAsString();
    };
    if (std::ranges::none_of(probes_, isSame)) probes_.push_back(command);
  } else if (command.has_watch()) {
    watch(command.watch());
  } else if (command.has_query()) {
    queries_.ask(command.query());
  }
}

void LiveRun::show(std::int64_t step) {
  step = std::clamp<std::int64_t>(step, 0, session_.furthestStep());
  // Files have no latest step to go back to, so they play on from the one on show.
  readsFiles_ ? session_.reset(step) : void(shown_ = step);
}

void LiveRun::watch(const wire::Watch& request) {
  std::set<std::pair<int, int>> stillSent;
  for (const wire::Slice& slice : request.slices()) {
    session_.requireSlice(slice);
    if (sentConstants_.contains({slice.field(), slice.level()})) stillSent.emplace(slice.field(), slice.level());
  }
  sentConstants_ = std::move(stillSent);
  watched_.assign(request.slices().begin(), request.slices().end());
  needsReport_ = true;
}

std::int64_t LiveRun::lastStep() const {
  const std::int64_t wanted = goal_.until_step() > 0 ? goal_.until_step() : INT64_MAX;
  return readsFiles_ ? std::min(wanted, session_.furthestStep()) : wanted;
}

double LiveRun::work() {
  const bool isRunning = status_.state() == wire::Status::RUNNING;
  const double untilStep = isRunning ? -engine::secondsSince(nextStepNs_) : kIdleSeconds;
  if (needsTrial_) {
    needsTrial_ = false;
    if (untilStep > 0) {
      session_.timeShapes();
      sender_.send(session_.takeActivity());
    } else {
      play(true);  // A step that is due times the new shape as well as a trial would.
    }
  } else if (!probes_.empty()) {
    const wire::Command command = std::move(probes_.front());
    probes_.pop_front();
    probe(command);
  } else if (singleSteps_ > 0) {
    --singleSteps_;
    needsReport_ = true;
    advance(1);
    report();
  } else if (needsReport_) {
    if (session_.seek(shownStep(), [this] { return commands_.hasCommand(); })) report();
  } else if (const double untilQuery = queries_.work({shownStep(), isRunning}); untilQuery > 0) {
    if (untilStep > 0) return std::min(untilStep, untilQuery);
    if (readsFiles_ && sender_.hasUnsentFrame()) return kBatchSeconds;  // Files wait for the view, and skip nothing.
    play(pace_ > 0 || readsFiles_);
  }
  return 0;
}

void LiveRun::probe(const wire::Command& command) {
  try {
    if (command.has_measure()) {
      const wire::Measure& measure = command.measure();
      if (measure.in_detail() && !std::exchange(hasCeilings_, true)) sender_.send(session_.ceilings());
      session_.measure(measure.kernel(), measure.in_detail(),
                       [this](const wire::Record& record) { sender_.send(record); });
    } else if (command.has_tune()) {
      tune(command.tune());
    } else {
      wire::Record result = command.has_sample() ? session_.sample() : session_.mapBlocks(command.map_blocks());
      sender_.send(session_.takeActivity());
      sender_.send(std::move(result));
    }
  } catch (const engine::InputError& error) {
    sendNotice(sender_, wire::Notice::REFUSED, error.what());
  }
  sender_.send(session_.takeActivity());
}

void LiveRun::tune(const wire::Tune& request) {
  wire::Record result;
  const profiler::RecordSink sink = [&](const wire::Record& record) {
    if (record.has_tuned()) result = record;
    if (request.is_tour() ? !record.has_tuned() : record.has_trial() || record.has_counters()) sender_.send(record);
  };
  const auto isCancelled = [this] { return commands_.holdsCancel(); };
  const profiler::Sweeper run = [&](const wire::Tune& trials, const profiler::RecordSink& to) {
    typeOf(request_).build ? superviseTuning(request_, trials, to, isCancelled)
                           : session_.tune(trials, to, isCancelled);
  };
  try {
    request.is_tour()
        ? profiler::tourKernels(session_, {request.kernels().begin(), request.kernels().end()}, run, sink, isCancelled)
        : run(request, sink);
  } catch (const std::runtime_error& error) {
    result.mutable_tuned()->set_remark(error.what());  // If the device itself has failed, the next step says so.
  }
  if (result.tuned().is_search() && !result.tuned().was_cancelled()) {
    for (wire::Record& record : session_.applyTuning()) sender_.send(std::move(record));
    needsTrial_ = true;
  }
  sender_.send(std::move(result));
}

void LiveRun::play(bool mustReport) {
  const auto remaining = [&] { return lastStep() - session_.step(); };
  const bool startsAgain = remaining() <= 0 && goal_.loop();
  if (startsAgain) session_.reset();
  std::int64_t steps = std::min(remaining(), readsFiles_ ? 1 : session_.stepsLasting(kBatchSeconds));
  if (pace_ > 0) {
    // Time lost to a hold-up is not made good with a burst.
    nextStepNs_ = std::max(nextStepNs_, engine::nowNs() - nanoseconds(0.1));
    steps = std::min(steps, 1 + static_cast<std::int64_t>(pace_ * engine::secondsSince(nextStepNs_)));
    nextStepNs_ += nanoseconds(static_cast<double>(std::max<std::int64_t>(steps, 0)) / pace_);
  }
  if (steps > 0 && !(readsFiles_ && startsAgain)) advance(steps);
  if (remaining() <= 0 && status_.state() == wire::Status::RUNNING) {
    setState(goal_.loop() ? wire::Status::RUNNING : wire::Status::FINISHED);
    nextStepNs_ = engine::nowNs() + nanoseconds(kLoopRestSeconds);
  }
  // The device idles during a report, so a run that is flat out makes one only when it has something to show.
  if (mustReport || needsReport_ || isFrameDue() || areReadingsDue()) report();
}

void LiveRun::advance(std::int64_t steps) {
  try {
    session_.advance(steps);
    rateSteps_ += steps;
  } catch (const engine::RunError& error) {
    sendNotice(sender_, wire::Notice::FAILURE, error.what());
    singleSteps_ = 0;
    setState(wire::Status::FAILED);
  }
}

void LiveRun::sendFrames(bool inFull) {
  // Keeping to the grid of frame times stops the rate from dropping to a fraction of the step rate.
  const std::int64_t startNs = engine::nowNs();
  lastFrameNs_ = inFull ? startNs : std::max(lastFrameNs_ + framePeriodNs(), startNs - framePeriodNs());
  if (!inFull && !session_.hasState()) return;
  try {
    for (const wire::Slice& slice : watched_) {
      const bool isConstant = session_.info().fields(slice.field()).is_constant();
      if (!isConstant || sentConstants_.emplace(slice.field(), slice.level()).second)
        sender_.send(session_.frame(slice, shownStep()));
    }
  } catch (const engine::InputError& unreadable) {
    sendNotice(sender_, wire::Notice::REFUSED, unreadable.what());
  }
  frameCostSeconds_ += 0.25 * (engine::secondsSince(startNs) - frameCostSeconds_);
}

/// Flat out, a large model gives up some frames to keep its speed: making them stops the steps, and so does drawing
/// them on the same card.
std::int64_t LiveRun::framePeriodNs() const {
  return nanoseconds(pace_ > 0 ? kFrameSeconds
                               : std::clamp(60 * frameCostSeconds_, kFrameSeconds, kLongestFrameSeconds));
}

bool LiveRun::isFrameDue() const { return engine::nowNs() >= lastFrameNs_ + framePeriodNs(); }

/// They are taken often enough to draw a curve, but never for more than a hundredth of the time.
void LiveRun::sendReadings() {
  const std::int64_t startNs = engine::nowNs();
  wire::Record record = session_.readings(shownStep());
  nextReadingsNs_ = startNs + 100 * (engine::nowNs() - startNs);
  nextReadingsStep_ = shownStep() + 1 + std::max(session_.facts().usualSteps, shownStep()) / kReadingsInARun;
  *status_.mutable_metrics() = record.readings().metrics();
  if (session_.hasState() && status_.metrics_size() > 0) sender_.send(std::move(record));
}

bool LiveRun::areReadingsDue() const {
  return session_.hasState() && shownStep() >= nextReadingsStep_ && engine::nowNs() >= nextReadingsNs_;
}

void LiveRun::report() {
  const bool inFull = std::exchange(needsReport_, false);
  sender_.send(session_.takeActivity());  // First, because a slider may be waiting for it.
  if (inFull || readsFiles_ || (isFrameDue() && !sender_.hasUnsentFrame())) sendFrames(inFull);
  const bool areFiguresDue = inFull || engine::secondsSince(lastMetricsNs_) >= kMetricsSeconds;
  if (areFiguresDue || areReadingsDue()) sendReadings();
  if (areFiguresDue) {
    lastMetricsNs_ = engine::nowNs();
    if (rateSteps_ > 0) {
      const double seconds = session_.busySeconds() - std::exchange(rateStartSeconds_, session_.busySeconds());
      status_.set_steps_per_second(static_cast<double>(std::exchange(rateSteps_, 0)) / seconds);
    }
  }
  status_.set_step(session_.step());
  status_.clear_metrics_step();
  if (shownStep() != session_.step()) status_.set_metrics_step(shownStep());
  wire::Record record;
  *record.mutable_status() = status_;
  sender_.send(std::move(record));
}

}  // namespace isobar::app
