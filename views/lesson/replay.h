#pragma once

#include <QVariantAnimation>

#include "views/model/run_model.h"

namespace isobar::views {

/// Moves the one cursor slowly, so that every view follows.
class Replay final : public QObject {
 public:
  explicit Replay(RunModel& model);

  /// Through the step in the timeline, selecting each kernel as it runs.
  void playStep();
  /// Through the weather, at about a day a second.
  void playWeather(std::int64_t firstStep, std::int64_t lastStep);
  bool isPlaying() const { return animation_.state() == QAbstractAnimation::Running; }
  void stop() { animation_.stop(); }

 private:
  void play(int milliseconds, std::function<void(double)> show);

  RunModel& model_;
  QVariantAnimation animation_;
  std::function<void(double)> show_;
};

}  // namespace isobar::views
