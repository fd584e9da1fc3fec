#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "app/desktop/banner.h"
#include "app/desktop/worker_process.h"
#include "views/model/run_model.h"

namespace isobar::app {

/// A workload with no model time is paced as if this many steps made a day.
inline constexpr double kStepsInADay = 60;

/// How fast and how far a run plays.
struct Playback {
  double secondsPerDay = 3;  ///< 0 for flat out.
  double untilDay = 0;       ///< 0 for no end.
  bool loop = false;
};

/// Joins the worker to the model: it starts runs, plays them, and says what went wrong.
/// With no live run, the same controls play through the recording.
class RunController : public QObject {
  Q_OBJECT

 public:
  RunController(views::RunModel& model, Banner& banner, const QString& workerProgram);

  const wire::Hello& hello() const { return hello_; }
  WorkerProcess& worker() { return worker_; }

  /// Replaces the run, and plays the new one. The old recording stays on show until then.
  void start(const wire::Start& request);
  /// With the settings last asked for.
  void restart() { start(request_); }
  /// Leaves the live run, so that a file can be shown.
  void detach();

  bool isPlaying() const { return isPlaying_; }
  void setPlaying(bool playing);
  void step();
  void reset();
  const Playback& playback() const { return playback_; }
  void setPlayback(const Playback& playback);

 signals:
  void greeted();
  /// Whether it plays, or the playback settings.
  void stateChanged();
  /// A new run was refused, so the controls should show the settings of the old one again.
  void startRefused();

 private:
  void receive(wire::Record& record);
  void onNotice(const wire::Notice& notice);
  void onLost(const QString& why);
  void begin();
  void sendPlayback();
  void advanceReplay();
  void showPlaying(bool playing);
  double stepsPerSecond() const;
  std::int64_t lastStep() const;

  views::RunModel& model_;
  Banner& banner_;
  WorkerProcess worker_;
  wire::Hello hello_;
  wire::Start request_;
  Playback playback_;
  bool isStarting_ = false;
  bool isPlaying_ = false;
  bool hasExplainedCounters_ = false;
  QTimer slowStart_;
  QTimer firstCounters_;
  QTimer replay_;
  QElapsedTimer replayClock_;
  double replayStep_ = 0;
};

}  // namespace isobar::app
