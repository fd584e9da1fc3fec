#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "app/desktop/banner.h"
#include "app/desktop/worker_process.h"
#include "views/model/run_model.h"

namespace isobar::app {

inline constexpr const char* kFieldsWorkload = "fields";

/// How fast and how far a run plays.
struct Playback {
  double secondsPerDay = 3;  ///< 0 for flat out.
  double untilDay = 0;       ///< 0 for no end.
  bool loop = false;
};

/// The stretch of a run that the pace is given for: a day of a ten-day run, and in proportion of others.
struct PacePeriod {
  double days = 1;  ///< Files, and workloads with no model time, are paced as if `steps` made a day.
  double steps = 60;
  QString name;  ///< "A day"; empty where it is only a number of steps.
};
PacePeriod pacePeriodOf(const wire::RunInfo& run);

/// What goes with a new run besides its settings.
struct RunPlan {
  /// Where it pauses. With neither, that stays as it was, unless the case is another one.
  std::optional<double> days;
  std::optional<std::int64_t> steps;
  std::vector<wire::SetShape> shapes;
  std::function<void()> onBegin;
};

/// Joins the worker to the model: it starts runs, plays them, and says what went wrong.
/// With no live run, the same controls play through the recording.
class RunController : public QObject {
  Q_OBJECT

 public:
  RunController(views::RunModel& model, Banner& banner, const QString& workerProgram);

  const wire::Hello& hello() const { return hello_; }
  WorkerProcess& worker() { return worker_; }
  const Placement& placement() const { return worker_.placement(); }
  /// The next run gets a new worker, there.
  void place(const Placement& placement);

  /// Replaces the run, and plays the new one. The old recording stays on show until then.
  void start(const wire::Start& request, RunPlan plan = {});
  const wire::Start& requested() const { return request_; }
  /// What made the run on show, with whole paths; empty for a capture.
  const wire::Start& running() const { return running_; }
  /// Starts a worker if there is none, so that the settings can start a run.
  void keepWorker();
  /// With the settings last asked for.
  void restart() { start(wire::Start(request_), plan_); }
  /// Leaves the live run, so that a file can be shown.
  void detach();

  bool isPlaying() const { return isPlaying_; }
  void setPlaying(bool playing);
  /// Plays on to a later step, and pauses there.
  void playTo(std::int64_t step);
  void sendShapes(const std::vector<wire::SetShape>& shapes);
  void step();
  void reset();
  const Playback& playback() const { return playback_; }
  void setPlayback(const Playback& playback);

 signals:
  void greeted();
  void starting();
  /// The user wants to choose the grid file for this request, which was refused.
  void gridWanted(const isobar::wire::Start& request);
  /// Whether it plays, or the playback settings.
  void stateChanged();
  /// A new run was refused, so the controls should show the settings of the old one again.
  void startRefused();

 private:
  void receive(wire::Record& record);
  void onNotice(const wire::Notice& notice);
  void onLost(const QString& why);
  void begin();
  void showDelay();
  void launchWorker();
  void chooseLength();
  void extendRun();
  bool showsFiles() const;
  void sendPlayback();
  void advanceReplay();
  void suitPace();
  void showPlaying(bool playing);
  double stepsPerSecond() const;
  std::int64_t lastStep() const;

  views::RunModel& model_;
  Banner& banner_;
  WorkerProcess worker_;
  wire::Hello hello_;
  wire::Start request_;
  wire::Start running_;
  RunPlan plan_;  // Until its run begins.
  Playback playback_;
  double periodDays_ = 1;       // That playback_ was last suited to.
  std::string timedCase_;       // The workload and case that its length was chosen for.
  double usualSeconds_ = 0;     // That case's usual length.
  std::int64_t untilStep_ = 0;  // For a workload with no model time.
  QString remark_;              // For when the run has begun.
  bool hasMoved_ = false;
  bool isStarting_ = false;
  bool isPlaying_ = false;
  bool staysPaused_ = false;  // The new run takes over from one that was paused.
  bool hasExplainedCounters_ = false;
  QTimer slowStart_;
  QTimer firstCounters_;
  QTimer replay_;
  QElapsedTimer replayClock_;
  double replayStep_ = 0;
};

}  // namespace isobar::app
