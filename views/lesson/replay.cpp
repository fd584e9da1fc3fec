#include "views/lesson/replay.h"

#include "views/model/labels.h"

namespace isobar::views {

Replay::Replay(RunModel& model) : model_(model) {
  animation_.setStartValue(0.0);
  animation_.setEndValue(1.0);
  connect(&animation_, &QVariantAnimation::valueChanged, this, [this](const QVariant& share) {
    if (isPlaying()) show_(share.toDouble());
  });
  connect(&model, &RunModel::changed, this, [this](int changes) {
    if (changes & RunModel::Run) stop();
  });
}

void Replay::play(int milliseconds, std::function<void(double)> show) {
  stop();
  show_ = std::move(show);
  animation_.setDuration(milliseconds);
  animation_.start();
  show_(0);
}

void Replay::playStep() {
  const std::optional<profiler::TimeSpan> work = model_.shownWork();
  if (!work) return;
  const auto show = [this, span = *work, step = model_.shownStep(),
                     launches = model_.recording().eventsWithin(*work, wire::EventType::KERNEL)](double share) {
    const std::int64_t ns = span.startNs + std::llround(share * static_cast<double>(span.endNs - span.startNs));
    const auto running =
        std::ranges::find_if(launches, [ns](const auto& event) { return event.startNs <= ns && ns <= event.endNs; });
    if (running != launches.end()) model_.selectKernel(model_.recording().totals().types()[running->type].name());
    model_.pickTime(ns, step);
  };
  play(10000, show);
}

void Replay::playWeather(std::int64_t firstStep, std::int64_t lastStep) {
  const auto steps = static_cast<double>(lastStep - firstStep);
  const double days = steps * model_.recording().run().step_seconds() / kDay;
  play(static_cast<int>(std::clamp(1000 * days, 3000.0, 12000.0)),
       [this, firstStep, steps](double share) { model_.pickStep(firstStep + std::llround(share * steps)); });
}

}  // namespace isobar::views
