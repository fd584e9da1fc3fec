#include "app/desktop/lesson_player.h"

#include "profiler/capture/capture_file.h"
#include "profiler/capture/field_axes.h"
#include "views/lesson/figures.h"
#include "views/lesson/prose.h"
#include "views/model/labels.h"

namespace isobar::app {
namespace {

using views::Need;

constexpr std::int64_t kStepsWithNoDay = 20;
constexpr int kMostLessonRanks = 16;

std::set<Need> needsOf(const views::Beat& beat) {
  std::set<Need> needs;
  for (const QString& name : beat.cue.show) needs.insert(views::stageView(name).need);
  for (const views::Passage& passage : beat.passages) {
    for (const views::Mention& mention : passage.mentions) needs.insert(views::needOf(mention));
  }
  needs.erase(Need::Nothing);
  return needs;
}

bool holds(const views::RunModel& model, Need need) {
  return std::ranges::all_of(views::stageViews(), [&](const views::StageView& view) {
    return view.need != need || (need == Need::Tour && view.name != "sweep") || view.hasData(model);
  });
}

}  // namespace

LessonPlayer::LessonPlayer(views::Lesson lesson, views::RunModel& model, RunController& controller, views::Stage& stage,
                           Banner& banner)
    : lesson_(std::move(lesson)), model_(model), controller_(controller), stage_(stage), banner_(banner) {
  controller.setPlayback({.secondsPerDay = 0});
  connect(&model, &views::RunModel::changed, this, &LessonPlayer::proceed, Qt::QueuedConnection);
  connect(&controller, &RunController::stateChanged, this, &LessonPlayer::proceed, Qt::QueuedConnection);
  for (const views::SideJob* job : stage.jobs())
    connect(job, &views::SideJob::ended, this, &LessonPlayer::proceed, Qt::QueuedConnection);
}

void LessonPlayer::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const engine::InputError& error) {
    phase_ = Phase::Failed;
    banner_.announce({.text = beat().cue.place + ": " + error.what(), .isProblem = true});
  }
}

std::filesystem::file_time_type LessonPlayer::timeOfFile(const std::filesystem::path& path) {
  std::error_code absent;
  return last_write_time(path, absent);
}

const profiler::Recording& LessonPlayer::recorded() {
  const std::filesystem::path& path = beat().cue.recording;
  if (recordings_.contains(path)) return recordings_.at(path).recording;
  profiler::Recording recording;
  profiler::readCapture(path, [&](wire::Record&& record, double) {
    recording.apply(std::move(record));
    return true;
  });
  return (recordings_[path] = {std::move(recording), timeOfFile(path)}).recording;
}

void LessonPlayer::warmUp() {
  const auto hasMap = [](const views::Beat& one) {
    return !one.cue.recording.empty() && one.cue.show.contains("field");
  };
  const auto first = std::ranges::find_if(lesson_.beats, hasMap);
  if (first == lesson_.beats.end() || beat().cue.run) return;
  const int before = position_;
  go(static_cast<int>(first - lesson_.beats.begin()), Motion::Still);
  stage_.grab();
  go(before);
}

void LessonPlayer::replace(views::Lesson lesson) {
  lesson_ = std::move(lesson);
  std::erase_if(recordings_, [](const auto& one) { return one.second.fileTime != timeOfFile(one.first); });
  go(position_);
}

void LessonPlayer::go(int position, Motion motion) {
  position_ = std::clamp(position, 0, static_cast<int>(lesson_.beats.size()) - 1);
  motion_ = motion;
  replay_.stop();
  banner_.announce({});
  attempt([this] {
    const views::Cue& cue = beat().cue;
    if (!cue.recording.empty()) recorded();
    if (cue.run || (wantsLive_ && whyNotLive().isEmpty())) return startLive();
    if (std::exchange(hasRunLive_, false)) controller_.detach();
    model_.showFile(cue.hasSubject() ? recorded() : profiler::Recording());
    model_.flush();
    present();
  });
  emit moved();
}

void LessonPlayer::setLive(bool isLive) {
  wantsLive_ = isLive;
  go(position_);
}

QString LessonPlayer::whyNotLive() const {
  const auto found = recordings_.find(beat().cue.recording);
  if (found == recordings_.end()) return tr("This step has no recording to run again.");
  const wire::Hello& hello = controller_.hello();
  const bool mayHaveGpu = hello.devices().empty() ? !controller_.placement().isHere() : hello.why_no_gpu().empty();
  if (found->second.recording.run().device().backend() != "cuda" || mayHaveGpu) return {};
  return tr("This step needs a GPU. %1").arg(views::text(hello.why_no_gpu()));
}

wire::Start LessonPlayer::liveRequest() {
  wire::Start request = beat().cue.run.value_or(wire::Start());
  if (!beat().cue.run) {
    const wire::RunInfo& run = recorded().run();
    request.set_workload(run.workload());
    request.set_backend(run.device().backend());
    *request.mutable_settings() = profiler::wholeSettings(run);
  }
  request.set_untuned(true);
  views::requireHarmless(request);
  return request;
}

std::int64_t LessonPlayer::liveSteps() {
  const views::Cue& cue = beat().cue;
  if (cue.day && model_.recording().run().step_seconds() > 0) return std::max<std::int64_t>(1, stepOfDay(*cue.day));
  return cue.run ? kStepsWithNoDay : std::max<std::int64_t>(1, recorded().furthestStep());
}

void LessonPlayer::startLive() {
  const wire::Start request = liveRequest();
  const auto settingsOf = [](const wire::Start& start) {
    return std::map(start.settings().begin(), start.settings().end());
  };
  const wire::Start& running = controller_.running();
  const bool goesOn = model_.isLive() && phase_ != Phase::Starting && model_.recording().failure().empty()
                      && runningRecording_ == beat().cue.recording && running.workload() == request.workload()
                      && settingsOf(running) == settingsOf(request);
  runningRecording_ = beat().cue.recording;
  hasRunLive_ = true;
  phase_ = goesOn ? Phase::Running : Phase::Starting;
  stage_.arrange(beat().cue.show);
  if (goesOn) {
    for (const wire::KernelInfo& kernel : std::vector(model_.recording().kernels())) {
      if (profiler::sameShape(kernel.current().shape(), kernel.default_shape()) || model_.isTuning()) continue;
      model_.selectKernel(kernel.name());
      model_.requestShape(kernel.default_shape());
    }
    return proceed();
  }
  Placement place = controller_.placement();
  place.ranks = beat().cue.run ? 1 : std::clamp(recorded().run().ranks(), 1, kMostLessonRanks);
  if (place.ranks != controller_.placement().ranks) controller_.place(place);
  const auto begun = [this] {
    if (phase_ == Phase::Starting) phase_ = Phase::Running;
  };
  controller_.start(request, {.steps = 0, .onBegin = begun});
}

void LessonPlayer::proceed() {
  if (phase_ != Phase::Running && phase_ != Phase::Measuring) return;
  if (!model_.isLive() || !model_.recording().failure().empty()) {
    phase_ = Phase::Failed;
    return;
  }
  attempt([this] {
    model_.flush();
    if (controller_.isPlaying() || model_.isTuning() || std::ranges::any_of(stage_.jobs(), &views::SideJob::isRunning))
      return;
    if (phase_ == Phase::Running) {
      phase_ = Phase::Measuring;
      stage_.present(beat().cue);
      if (model_.recording().furthestStep() < liveSteps()) return controller_.playTo(liveSteps());
    }
    selectKernel();
    if (!measureNext()) present();
  });
}

bool LessonPlayer::measureNext() {
  for (const Need need : needsOf(beat())) {
    const wire::KernelInfo* kernel = model_.selectedKernel();
    const std::pair task(need, need == Need::Tour && kernel ? kernel->name() : model_.recording().run().title());
    if (measured_.contains(task) && (holds(model_, need) || task == lastTask_)) continue;
    measured_.insert(lastTask_ = task);
    if (need == Need::Tour) {
      wire::Tune tour;
      tour.set_is_tour(true);
      tour.add_kernels(task.second);
      model_.requestTuning(tour);
    } else {
      stage_.measure(need);
    }
    banner_.announce({.text = tr("Measuring, live…"), .isBusy = true});
    QMetaObject::invokeMethod(this, &LessonPlayer::proceed, Qt::QueuedConnection);
    return true;
  }
  return false;
}

std::int64_t LessonPlayer::stepOfDay(double day) const {
  return profiler::stepAt(model_.recording().run(), day * views::kDay);
}

void LessonPlayer::selectKernel() {
  const std::string& kernel = beat().cue.kernel;
  if (!kernel.empty() && !model_.recording().kernel(kernel))
    throw views::refusalOf(tr("This run has no kernel '%1'.").arg(views::text(kernel)));
  model_.selectKernel(kernel);
}

void LessonPlayer::present() {
  const views::Cue& cue = beat().cue;
  const profiler::Recording& recording = model_.recording();
  phase_ = Phase::Shown;
  lastTask_ = {};
  if (!banner_.showsProblem()) banner_.announce({});
  selectKernel();
  if (cue.block && !model_.isLive() && !recording.canRecall(cue.kernel, *cue.block))
    throw views::refusalOf(tr("The recording has no time for the block %1.").arg(views::shapeLabel(*cue.block)));
  if (cue.block) model_.requestShape(*cue.block);
  if (cue.day && (!(recording.run().step_seconds() > 0) || stepOfDay(*cue.day) > recording.furthestStep()))
    throw views::refusalOf(tr("This run does not reach that day."));
  cue.day ? model_.pickStep(stepOfDay(*cue.day)) : model_.followLatest();
  model_.flush();
  stage_.present(cue);
  if (cue.fromDay && motion_ == Motion::Moving) replay_.playWeather(stepOfDay(*cue.fromDay), model_.shownStep());
  emit moved();
}

void LessonPlayer::replay() {
  const views::Cue& cue = beat().cue;
  if (phase_ != Phase::Shown) return;
  if (replay_.isPlaying()) return replay_.stop();
  if (cue.show.contains("timeline")) return replay_.playStep();
  const std::int64_t last = cue.day ? stepOfDay(*cue.day) : model_.recording().furthestStep();
  replay_.playWeather(stepOfDay(cue.fromDay.value_or(0)), last);
}

bool LessonPlayer::isSettled() const {
  if (phase_ == Phase::Failed || banner_.showsProblem()) return true;
  return phase_ == Phase::Shown && model_.isQuiet() && stage_.isSettled();
}

QStringList LessonPlayer::lacks() const {
  if (banner_.showsProblem()) return {banner_.text()};
  const views::Cue& cue = beat().cue;
  QStringList sentences;
  for (const QString& name : cue.show) {
    if (!views::stageView(name).hasData(model_))
      sentences << tr("%1: these data hold nothing for the view %2.").arg(cue.place, name);
  }
  for (const QString& unmet : stage_.unmetRequests()) sentences << cue.place + ": " + unmet;
  if (!cue.rung.isEmpty()
      && std::ranges::count(model_.recording().findings().ladder(), cue.rung.toStdString(), &wire::Rung::name) == 0)
    sentences << tr("%1: the ladder has no rung %2.").arg(cue.place, cue.rung);
  for (const views::Passage& passage : beat().passages) {
    for (const views::Mention& mention : passage.mentions) {
      if (views::figureOf(mention, model_, stage_.choices()).isEmpty())
        sentences << tr("%1: these data have no value for {%2}.")
                         .arg(mention.place, (QStringList{mention.name} + mention.arguments).join(' '));
    }
  }
  return sentences;
}

std::vector<views::Narration::Column> LessonPlayer::columns() const {
  const auto figure = [this, choices = stage_.choices()](const views::Mention& mention) {
    const QString value = phase_ == Phase::Shown ? views::figureOf(mention, model_, choices) : QString();
    return value.isEmpty() ? "…" : value;
  };
  std::vector<views::Narration::Column> all;
  for (const views::Passage& passage : beat().passages)
    all.push_back({views::htmlOf(passage, figure), passage.isQuestion});
  return all;
}

}  // namespace isobar::app
