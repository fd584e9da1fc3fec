#include "app/desktop/run_controller.h"

#include <cmath>

#include "profiler/capture/field_axes.h"
#include "views/model/labels.h"

namespace isobar::app {
namespace {

using views::kDay;

constexpr double kMostTimesASecond = 30;  // Each time of a file is drawn, even flat out.

template <class Body>
wire::Command commandWith(Body* (wire::Command::*body)()) {
  wire::Command command;
  (command.*body)();
  return command;
}

}  // namespace

PacePeriod pacePeriodOf(const wire::RunInfo& run) {
  if (profiler::isReadFromFiles(run)) return {.steps = 6};
  if (!(run.step_seconds() > 0)) return {};
  const auto tr = [](const char* words) { return RunController::tr(words); };
  const std::vector<std::pair<double, QString>> periods{
      {100 * kDay, tr("100 days")}, {10 * kDay, tr("10 days")}, {kDay, tr("A day")},  {6 * 3600, tr("6 hours")},
      {3600, tr("An hour")},        {600, tr("10 minutes")},    {60, tr("A minute")}, {1, tr("A second")}};
  const double most = run.usual_steps() > 0 ? profiler::secondsAt(run, run.usual_steps()) / 4.5 : kDay;
  const auto& [seconds, name] =
      *std::find_if(periods.begin(), periods.end() - 1, [most](const auto& period) { return period.first <= most; });
  return {seconds / kDay, seconds / run.step_seconds(), name};
}

RunController::RunController(views::RunModel& model, Banner& banner, const QString& workerProgram)
    : model_(model), banner_(banner), worker_(workerProgram) {
  connect(&worker_, &WorkerProcess::received, this, &RunController::receive);
  connect(&worker_, &WorkerProcess::lost, this, &RunController::onLost);
  connect(&model, &views::RunModel::commandIssued, this, [this](const wire::Command& command) {
    if (isStarting_) return;
    worker_.send(command);
    if (command.has_show()) showPlaying(false);
  });
  connect(&model, &views::RunModel::changed, this, [this](int changes) {
    if (changes & views::RunModel::Run) suitPace();
  });

  slowStart_.setSingleShot(true);
  slowStart_.setInterval(700);
  connect(&slowStart_, &QTimer::timeout, this, &RunController::showDelay);
  connect(&worker_, &WorkerProcess::delayChanged, this, [this] {
    if (isStarting_ && !slowStart_.isActive()) showDelay();
  });
  connect(&worker_, &WorkerProcess::remarked, this, [this](const QString& sentence) { remark_ = sentence; });
  // By then the profiler has finished its own set-up, in the background.
  firstCounters_.setSingleShot(true);
  firstCounters_.setInterval(1200);
  connect(&firstCounters_, &QTimer::timeout, &model, &views::RunModel::requestAllCounters);
  replay_.setInterval(33);
  connect(&replay_, &QTimer::timeout, this, &RunController::advanceReplay);
}

void RunController::showDelay() {
  QString delay = worker_.delay();
  if (delay.isEmpty())
    delay = request_.workload() == kFieldsWorkload ? tr("Opening the fields…") : tr("Setting up the run…");
  banner_.announce({delay, tr("Cancel"), [this] { worker_.abandon(tr("Setting up was cancelled.")); }, false, true});
}

void RunController::place(const Placement& placement) {
  worker_.place(placement);
  hasMoved_ = true;
}

void RunController::launchWorker() {
  hasMoved_ = false;
  model_.markStopped();
  worker_.launch();
}

void RunController::start(const wire::Start& request, RunPlan plan) {
  request_ = request;
  plan_ = std::move(plan);
  staysPaused_ = request.keeps_state() && model_.isLive() && !isPlaying_ && model_.recording().run().step_seconds() > 0;
  if (request.workload() == kFieldsWorkload) request_.set_backend("serial");
  // A worker that is still setting up would not hear a new request until it had finished the old one.
  const bool needsWorker = !worker_.isAlive() || isStarting_ || hasMoved_;
  isStarting_ = true;
  banner_.announce({});
  slowStart_.start();
  if (needsWorker) launchWorker();
  wire::Command command;
  if (request.settings().contains("file")) {
    *command.mutable_build() = request;
    worker_.send(command);
  } else if (model_.build()) {
    model_.setBuild(std::nullopt);
  }
  *command.mutable_start() = request_;
  worker_.send(command);
  emit starting();
}

void RunController::keepWorker() {
  if (!worker_.isAlive() || hasMoved_) launchWorker();
}

void RunController::detach() {
  running_.Clear();
  isStarting_ = false;
  slowStart_.stop();
  if (model_.isLive() && !placement().isHere()) worker_.send(commandWith(&wire::Command::mutable_pause));
  model_.markStopped();
  showPlaying(false);
  // A fresh worker holds no memory, and still lists what can run. Elsewhere it would cost a login or a queue.
  placement().isHere() ? launchWorker() : keepWorker();
}

void RunController::receive(wire::Record& record) {
  if (record.has_hello()) {
    hello_ = record.hello();
    emit greeted();
    return;
  }
  if (record.has_file() || record.has_folder()) return;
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
      !why.empty() && model_.recording().run().ranks() < 2 && !std::exchange(hasExplainedCounters_, true)) {
    banner_.announce({tr("%1 Everything but achieved occupancy and DRAM traffic still works.").arg(views::text(why))});
  }
  const bool isNewRun = record.has_run();
  if (isNewRun) isStarting_ = false;
  if (isNewRun || model_.isLive()) model_.applyLive(std::move(record));
  if (isNewRun) begin();
}

bool RunController::showsFiles() const { return profiler::isReadFromFiles(model_.recording().run()); }

void RunController::suitPace() {
  const double days = pacePeriodOf(model_.recording().run()).days;
  playback_.secondsPerDay *= std::exchange(periodDays_, days) / days;
  emit stateChanged();
}

void RunController::chooseLength() {
  const wire::RunInfo& run = model_.recording().run();
  untilStep_ = plan_.steps.value_or(0);
  if (!(run.step_seconds() > 0) || showsFiles()) return;
  const std::string identity =
      run.workload() + " " + (run.settings().contains("case") ? run.settings().at("case") : "");
  // A case file may have been edited. Another time step changes the usual length only by rounding.
  const double usual = profiler::secondsAt(run, run.usual_steps());
  const bool isLikeLast = timedCase_ == identity && std::abs(usual - usualSeconds_) < 0.05 * usual + run.step_seconds();
  const bool isAnother = timedCase_.empty() ? playback_.untilDay == 0 : !isLikeLast;
  timedCase_ = identity;
  usualSeconds_ = usual;
  if (plan_.days || plan_.steps || isAnother)
    playback_.untilDay = plan_.days.value_or(profiler::secondsAt(run, plan_.steps.value_or(run.usual_steps())) / kDay);
}

void RunController::begin() {
  running_ = request_;
  suitPace();
  chooseLength();
  const RunPlan plan = std::exchange(plan_, {});
  slowStart_.stop();
  model_.setPlace(placement().host);
  banner_.announce({std::exchange(remark_, {})});
  firstCounters_.start();
  showPlaying(false);
  sendShapes(plan.shapes);
  if (showsFiles() && plan.steps) model_.pickStep(*plan.steps);
  if (plan.onBegin) plan.onBegin();
  // The user's kernel is launched once rather than over and over, so that it can be read and tuned in peace.
  const bool staysPut = request_.settings().contains("file") || showsFiles() || plan.steps == 0 || plan.days == 0.0;
  if (!staysPut && !staysPaused_) setPlaying(true);
}

void RunController::onNotice(const wire::Notice& notice) {
  const QString sentence = views::text(notice.text());
  if (std::exchange(isStarting_, false)) {
    slowStart_.stop();
    if (notice.level() == wire::Notice::FAILURE) {
      model_.markStopped();
      showPlaying(false);
    }
    model_.repeatRequests();
    emit startRefused();
    // A grid file that does not fit may be followed by another.
    const bool concernsGrid =
        notice.wants_grid() || (request_.settings().contains("grid") && !request_.settings().contains("minus"));
    const std::function<void()> chooseGrid = [this] { emit gridWanted(request_); };
    banner_.announce({sentence, tr("Choose grid file…"), concernsGrid ? chooseGrid : nullptr, true});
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
  const PacePeriod period = pacePeriodOf(model_.recording().run());
  const double pace = playback_.secondsPerDay > 0 ? period.steps / (period.days * playback_.secondsPerDay) : 0;
  return showsFiles() && (pace == 0 || pace > kMostTimesASecond) ? kMostTimesASecond : pace;
}

std::int64_t RunController::lastStep() const {
  if (showsFiles()) return model_.recording().furthestStep();
  const double stepSeconds = model_.recording().run().step_seconds();
  return stepSeconds > 0 ? static_cast<std::int64_t>(std::ceil(playback_.untilDay * kDay / stepSeconds - 1e-6))
                         : untilStep_;
}

void RunController::showPlaying(bool playing) {
  isPlaying_ = playing;
  model_.setPlannedSteps(lastStep());
  if (!playing) replay_.stop();
  emit stateChanged();
}

/// Run, pressed at the end, goes on for as long again as a usual run. Files start again.
void RunController::extendRun() {
  const wire::RunInfo& run = model_.recording().run();
  const std::int64_t step = showsFiles() ? model_.shownStep() : model_.recording().status().step();
  if (lastStep() == 0 || step < lastStep()) return;
  untilStep_ = 0;
  if (showsFiles()) {
    worker_.send(commandWith(&wire::Command::mutable_reset));
  } else if (run.step_seconds() > 0) {
    const double unit = views::timeUnitOf(run).seconds;
    playback_.untilDay = std::round(profiler::secondsAt(run, step + run.usual_steps()) / unit) * unit / kDay;
  }
}

void RunController::setPlaying(bool playing) {
  const profiler::Recording& recording = model_.recording();
  if (!recording.hasRun() || (showsFiles() && lastStep() == 0)) return;
  if (!model_.isLive()) {
    replayStep_ = model_.shownStep() < recording.furthestStep() ? model_.shownStep() : 0;
    replayClock_.start();
    replay_.start();
  } else if (!playing) {
    worker_.send(commandWith(&wire::Command::mutable_pause));
  } else {
    if (!playback_.loop) extendRun();
    model_.followLatest();
  }
  showPlaying(playing && !(model_.isLive() && recording.status().state() == wire::Status::FAILED));
  if (playing && model_.isLive()) sendPlayback();
}

void RunController::sendShapes(const std::vector<wire::SetShape>& shapes) {
  for (const wire::SetShape& shape : shapes) {
    wire::Command command;
    *command.mutable_set_shape() = shape;
    worker_.send(command);
  }
}

void RunController::playTo(std::int64_t step) {
  untilStep_ = step;
  playback_.untilDay = profiler::secondsAt(model_.recording().run(), step) / kDay;
  setPlaying(true);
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
  if (!model_.isLive() || showsFiles()
      || (model_.hasPick() && model_.shownStep() < model_.recording().status().step())) {
    return model_.pickStep(model_.shownStep() + 1);
  }
  model_.followLatest();
  worker_.send(commandWith(&wire::Command::mutable_step));
}

void RunController::reset() {
  showPlaying(false);
  if (!model_.isLive() || showsFiles()) return model_.pickStep(0);
  banner_.announce({});
  model_.followLatest();
  worker_.send(commandWith(&wire::Command::mutable_reset));
}

}  // namespace isobar::app
