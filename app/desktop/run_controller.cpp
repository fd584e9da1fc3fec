#include "app/desktop/run_controller.h"

#include <cmath>

#include "views/model/labels.h"

namespace isobar::app {
namespace {

using views::kDay;

template <class Body>
wire::Command commandWith(Body* (wire::Command::*body)()) {
  wire::Command command;
  (command.*body)();
  return command;
}

}  // namespace

RunController::RunController(views::RunModel& model, Banner& banner, const QString& workerProgram)
    : model_(model), banner_(banner), worker_(workerProgram) {
  connect(&worker_, &WorkerProcess::received, this, &RunController::receive);
  connect(&worker_, &WorkerProcess::lost, this, &RunController::onLost);
  connect(&model, &views::RunModel::commandIssued, this, [this](const wire::Command& command) {
    if (isStarting_) return;
    worker_.send(command);
    if (command.has_show()) showPlaying(false);
  });

  slowStart_.setSingleShot(true);
  slowStart_.setInterval(700);
  connect(&slowStart_, &QTimer::timeout, this, [this] {
    banner_.announce({tr("Setting up the run…"), tr("Cancel"),
                      [this] { worker_.abandon(tr("Setting up was cancelled.")); }, false, true});
  });
  // By then the profiler has finished its own set-up, in the background.
  firstCounters_.setSingleShot(true);
  firstCounters_.setInterval(1200);
  connect(&firstCounters_, &QTimer::timeout, &model, &views::RunModel::requestAllCounters);
  replay_.setInterval(33);
  connect(&replay_, &QTimer::timeout, this, &RunController::advanceReplay);
}

void RunController::start(const wire::Start& request) {
  request_ = request;
  // A worker that is still setting up would not hear a new request until it had finished the old one.
  const bool needsWorker = !worker_.isAlive() || isStarting_;
  isStarting_ = true;
  banner_.announce({});
  slowStart_.start();
  if (needsWorker) {
    model_.markStopped();
    worker_.launch();
  }
  wire::Command command;
  if (request.settings().contains("file")) {
    *command.mutable_build() = request;
    worker_.send(command);
  } else if (model_.build()) {
    model_.setBuild(std::nullopt);
  }
  *command.mutable_start() = request;
  worker_.send(command);
}

void RunController::detach() {
  isStarting_ = false;
  slowStart_.stop();
  model_.markStopped();
  showPlaying(false);
  worker_.launch();  // A fresh worker holds no memory, and still lists what can run.
}

void RunController::receive(wire::Record& record) {
  if (record.has_hello()) {
    hello_ = record.hello();
    emit greeted();
    return;
  }
  if (record.has_build()) return model_.setBuild(record.build());
  if (record.has_notice()) {
    const bool concernsTheStart = isStarting_;
    onNotice(record.notice());
    if (concernsTheStart) return;
  }
  if (record.has_status() && !isStarting_) {
    const wire::Status::State state = record.status().state();
    const bool hasEnded = state == wire::Status::FINISHED && record.status().step() >= lastStep() && lastStep() > 0;
    if (hasEnded || state == wire::Status::FAILED) showPlaying(false);
  }
  if (const std::string& why = record.counters().why_unavailable();
      !why.empty() && !std::exchange(hasExplainedCounters_, true)) {
    banner_.announce({tr("%1 Everything but achieved occupancy and DRAM traffic still works.").arg(views::text(why))});
  }
  const bool isNewRun = record.has_run();
  if (isNewRun) isStarting_ = false;
  const std::string previousWorkload = model_.recording().run().workload();
  if (isNewRun || model_.isLive()) model_.applyLive(std::move(record));
  if (!isNewRun) return;
  const wire::RunInfo& run = model_.recording().run();
  if (playback_.untilDay == 0 && run.workload() != previousWorkload)
    playback_.untilDay = run.usual_steps() * run.step_seconds() / kDay;
  begin();
}

void RunController::begin() {
  slowStart_.stop();
  banner_.announce({});
  firstCounters_.start();
  showPlaying(false);
  // The user's kernel is launched once rather than over and over, so that it can be read and tuned in peace.
  if (!request_.settings().contains("file")) setPlaying(true);
}

void RunController::onNotice(const wire::Notice& notice) {
  const QString sentence = views::text(notice.text());
  if (std::exchange(isStarting_, false)) {
    slowStart_.stop();
    if (notice.level() == wire::Notice::FAILURE) {
      model_.markStopped();
      showPlaying(false);
    }
    emit startRefused();
    banner_.announce({.text = sentence, .isProblem = true});
  } else if (notice.level() == wire::Notice::FAILURE) {
    banner_.announce({sentence, tr("Reset"), [this] { reset(); }, true});
  } else {
    model_.noteRefusal();
    banner_.announce({.text = sentence, .isProblem = true});
  }
}

void RunController::onLost(const QString& why) {
  isStarting_ = false;
  slowStart_.stop();
  model_.markStopped();
  showPlaying(false);
  const QString kept = model_.recording().hasRun() ? tr(" What was recorded is still here, and can be saved.") : "";
  banner_.announce({why + kept, tr("Restart"), [this] { restart(); }, true});
}

double RunController::stepsPerSecond() const {
  const double stepSeconds = model_.recording().run().step_seconds();
  const double stepsPerDay = stepSeconds > 0 ? kDay / stepSeconds : kStepsInADay;
  return playback_.secondsPerDay > 0 ? stepsPerDay / playback_.secondsPerDay : 0;
}

std::int64_t RunController::lastStep() const {
  const double stepSeconds = model_.recording().run().step_seconds();
  return stepSeconds > 0 ? static_cast<std::int64_t>(std::ceil(playback_.untilDay * kDay / stepSeconds - 1e-6)) : 0;
}

void RunController::showPlaying(bool playing) {
  isPlaying_ = playing;
  model_.setPlannedSteps(lastStep());
  if (!playing) replay_.stop();
  emit stateChanged();
}

void RunController::setPlaying(bool playing) {
  const profiler::Recording& recording = model_.recording();
  if (!recording.hasRun()) return;
  if (!model_.isLive()) {
    replayStep_ = model_.shownStep() < recording.furthestStep() ? model_.shownStep() : 0;
    replayClock_.start();
    replay_.start();
  } else if (!playing) {
    worker_.send(commandWith(&wire::Command::mutable_pause));
  } else {
    // Run, pressed at the end, goes on for as long again as a usual run.
    if (const wire::RunInfo& run = recording.run();
        lastStep() > 0 && recording.status().step() >= lastStep() && !playback_.loop) {
      playback_.untilDay = std::floor((recording.status().step() + run.usual_steps()) * run.step_seconds() / kDay);
    }
    model_.followLatest();
  }
  showPlaying(playing && !(model_.isLive() && recording.status().state() == wire::Status::FAILED));
  if (playing && model_.isLive()) sendPlayback();
}

void RunController::setPlayback(const Playback& playback) {
  playback_ = playback;
  model_.setPlannedSteps(lastStep());
  if (isPlaying_ && model_.isLive()) sendPlayback();
  emit stateChanged();
}

void RunController::sendPlayback() {
  wire::Command command;
  command.mutable_pace()->set_steps_per_second(stepsPerSecond());
  worker_.send(command);
  command.mutable_play()->set_until_step(lastStep());
  command.mutable_play()->set_loop(playback_.loop);
  worker_.send(command);
}

void RunController::advanceReplay() {
  const auto end = static_cast<double>(model_.recording().furthestStep());
  const double pace = stepsPerSecond() > 0 ? stepsPerSecond() : end / 2;
  if (replayStep_ >= end && playback_.loop) replayStep_ = 0;
  replayStep_ = std::min(end, replayStep_ + 1e-3 * pace * static_cast<double>(replayClock_.restart()));
  model_.pickStep(std::llround(replayStep_));
  if (replayStep_ >= end && !playback_.loop) showPlaying(false);
}

void RunController::step() {
  showPlaying(false);
  if (!model_.isLive() || (model_.hasPick() && model_.shownStep() < model_.recording().status().step())) {
    return model_.pickStep(model_.shownStep() + 1);
  }
  model_.followLatest();
  worker_.send(commandWith(&wire::Command::mutable_step));
}

void RunController::reset() {
  showPlaying(false);
  if (!model_.isLive()) return model_.pickStep(0);
  banner_.announce({});
  model_.followLatest();
  worker_.send(commandWith(&wire::Command::mutable_reset));
}

}  // namespace isobar::app
