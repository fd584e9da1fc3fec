#pragma once

#include <set>

#include "app/desktop/run_controller.h"
#include "views/lesson/narration.h"
#include "views/lesson/replay.h"
#include "views/lesson/stage.h"

namespace isobar::app {

/// Brings the model and the stage to a beat of a lesson: from its recording, or by running and measuring the same live.
class LessonPlayer final : public QObject {
  Q_OBJECT

 public:
  LessonPlayer(views::Lesson lesson, views::RunModel& model, RunController& controller, views::Stage& stage,
               Banner& banner);

  const views::Lesson& lesson() const { return lesson_; }
  int position() const { return position_; }
  const views::Beat& beat() const { return lesson_.beats[position_]; }
  /// Whatever was moved or chosen since is undone. A still beat shows only the end of its weather.
  enum class Motion { Moving, Still };
  void go(int position, Motion motion = Motion::Moving);
  /// Draws the first map unseen, so that its shaders are compiled before a class waits for them.
  void warmUp();
  /// The file has been edited.
  void replace(views::Lesson lesson);
  void replay();

  /// Why this beat's recording cannot be run here; empty if it can.
  QString whyNotLive() const;
  /// It holds for every later beat that can be.
  void setLive(bool isLive);
  bool wantsLive() const { return wantsLive_; }

  /// The beat is on show, or has failed.
  bool isSettled() const;
  /// What the beat names and the data lack, each with its line.
  QStringList lacks() const;
  /// Its text, with the figures as they now are.
  std::vector<views::Narration::Column> columns() const;

 signals:
  void moved();

 private:
  struct Loaded {
    profiler::Recording recording;
    std::filesystem::file_time_type fileTime;
  };

  static std::filesystem::file_time_type timeOfFile(const std::filesystem::path& path);
  enum class Phase { Starting, Running, Measuring, Shown, Failed };

  void attempt(const std::function<void()>& work);
  const profiler::Recording& recorded();
  wire::Start liveRequest();
  std::int64_t liveSteps();
  void startLive();
  void proceed();
  /// Returns false if there is nothing left to measure.
  bool measureNext();
  void selectKernel();
  void present();
  std::int64_t stepOfDay(double day) const;

  views::Lesson lesson_;
  views::RunModel& model_;
  RunController& controller_;
  views::Stage& stage_;
  Banner& banner_;
  views::Replay replay_{model_};
  std::map<std::filesystem::path, Loaded> recordings_;
  int position_ = 0;
  Motion motion_ = Motion::Moving;
  Phase phase_ = Phase::Shown;
  bool wantsLive_ = false;
  bool hasRunLive_ = false;
  std::filesystem::path runningRecording_;
  using Task = std::pair<views::Need, std::string>;  // With the kernel of a tour, or else the run's title.
  std::set<Task> measured_;
  Task lastTask_;  // One that was stopped, or that failed, is not tried again for this beat.
};

}  // namespace isobar::app
