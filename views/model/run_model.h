#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "profiler/trace/names.h"
#include "profiler/trace/recording.h"

namespace isobar::views {

class StoredAnswers;

/// The recording on show, with the one selection and the one time cursor that hold in every view.
/// Views read it, and ask it for changes; it alone speaks to the worker, through `commandIssued`.
class RunModel : public QObject {
  Q_OBJECT

 public:
  enum class Source {
    Live,     ///< A worker holds this run, and takes commands.
    Stopped,  ///< It was live, and its worker or its run has gone.
    File,
    Watched,  ///< Another program is running, and its records come as they are made.
  };

  /// What has changed since the views last drew.
  enum Change {
    Run = 1,  ///< Another recording altogether; the flags up to Findings are set with it.
    Kernels = 2,
    Activity = 4,
    Frames = 8,
    Status = 16,
    Selection = 32,
    Cursor = 64,
    Findings = 128,
    Everything = 255,
    Range = 256,  ///< The user has moved the timeline.
    Build = 512,
    Samples = 1024,
    Places = 2048,
    Recalled = 4096,  ///< A recording shows an earlier shape, and the step that had it.
  };

  RunModel();
  ~RunModel() override;

  /// The least time between redraws for a run's own progress. What the user asks for is never held back.
  void setRedrawInterval(int milliseconds) { redrawIntervalMs_ = milliseconds; }

  /// Tells the views now of what has changed.
  void flush();
  /// They have been told everything, and the shape last asked for has been timed.
  bool isQuiet() const;

  const profiler::Recording& recording() const { return recording_; }
  Source source() const { return source_; }
  bool isLive() const { return source_ == Source::Live; }
  bool isGpu() const { return profiler::isGpu(recording_.run().device()); }
  bool isTrace() const { return profiler::isProgramTrace(recording_.run()); }
  /// Rather than a CPU's tiles. A trace need not say what its GPU is.
  bool hasBlocks() const { return isGpu() || isTrace(); }
  /// The recording as it is now, for another thread.
  std::shared_ptr<const profiler::Recording> snapshot() const;
  /// "Live on NVIDIA H200", "Recorded on ..." or "Read from ...".
  QString provenance() const;
  /// The host that live runs are on; empty for this computer.
  void setPlace(const QString& host) { host_ = host; }

  /// Takes a worker's record. Throws InputError, with a predicate, if it is inconsistent.
  void applyLive(wire::Record&& record);
  /// The same for a record of a program that is being traced.
  void applyWatched(wire::Record&& record);
  void showFile(profiler::Recording recording);
  /// Takes a rung, a curve or a frame, that was made elsewhere.
  void addToRecording(wire::Record record);
  void markStopped();
  /// The worker turned a request down, so controls go back to what is true.
  void noteRefusal();
  /// Tells the worker again what is watched and asked, after a time in which it was told nothing.
  void repeatRequests();

  /// Null when there is no kernel.
  const wire::KernelInfo* selectedKernel() const;
  /// An empty name leaves the choice to the model again.
  void selectKernel(const std::string& name);
  /// With no worker, it is one that the recording has a time for, or is ignored.
  void requestShape(const wire::Shape& shape);
  bool canTake(const wire::Shape& shape) const;
  /// Of the selected kernel at the shape last asked for, unless they are known or cannot be had.
  void requestMissingCounters();
  void requestAllCounters();
  /// Each of these is for the selected kernel.
  void requestDetails();
  void requestBlockMap();
  /// Null unless its present shape has been measured in detail.
  const wire::KernelCounters* detailsOf(const wire::KernelInfo& kernel) const;
  void requestSamples();

  void requestTuning(const wire::Tune& request);
  void cancelTuning();
  void forgetTuning();
  bool isTuning() const { return isTuning_; }

  /// What the compiler last made of the user's kernel, while that is the subject.
  const std::optional<wire::Build>& build() const { return build_; }
  void setBuild(std::optional<wire::Build> build);

  /// The part of the timeline that the user has marked, or has moved to, or else all of it.
  profiler::TimeSpan chosenRange() const { return marked_.value_or(range_.value_or(profiler::kAllTime)); }
  std::optional<profiler::TimeSpan> markedRange() const { return marked_; }
  void markRange(std::optional<profiler::TimeSpan> range);
  void chooseRange(std::optional<profiler::TimeSpan> range);
  /// The step at which a live run will pause; 0 for none.
  std::int64_t plannedSteps() const { return plannedSteps_; }
  void setPlannedSteps(std::int64_t steps) { plannedSteps_ = steps; }
  /// Where an axis of time ends: the furthest step, or that at which a live run will pause.
  std::int64_t lastStep() const { return std::max(recording_.furthestStep(), isLive() ? plannedSteps_ : 0); }

  profiler::SliceId slice() const { return slice_; }
  void watch(profiler::SliceId slice);
  /// Further slices whose frames are wanted at the same steps, for contours, arrows and the like.
  void watchAlso(std::vector<profiler::SliceId> slices);

  /// Answered through `answered`, from the worker or from the frames of a recording. Another recording forgets it.
  /// A SERIES that `follows` covers the whole run, and grows with it.
  void ask(const wire::Query& query);
  /// What the user has marked on the map: no place, one for a profile, or the two ends of a section.
  const std::vector<wire::Place>& places() const { return places_; }
  void pickPlaces(std::vector<wire::Place> places);

  /// The step that the views show: the picked one, or else the latest.
  std::int64_t shownStep() const { return pickedStep_.value_or(latestStep_); }
  /// When the step under the cursor ran; or else the latest, real or trial.
  std::optional<profiler::TimeSpan> shownWork() const;
  bool hasPick() const { return pickedStep_.has_value(); }
  /// The picked moment in the timeline; a step that was never traced has none.
  std::optional<std::int64_t> cursorNs() const { return cursorNs_; }
  /// A host call can belong to a later step than the device was working on, so the step is given too.
  void pickTime(std::int64_t ns, std::int64_t step) { pick(step, ns); }
  void pickStep(std::int64_t step);
  void followLatest();

 signals:
  /// Changes are gathered, so that a burst of records costs one redraw.
  void changed(int changes);
  void commandIssued(const isobar::wire::Command& command);
  void answered(const isobar::wire::Answer& answer);
  /// The user wants to find the events of one name in the timeline.
  void eventsWanted(const QString& label, const std::string& name);
  /// The user has asked, on the map, for finer cells around a place.
  void refinementRequested(const isobar::wire::Place& place);

 private:
  void sendWatch();
  void submit(const wire::Query& query);
  /// Drops an answer to a query that has since been replaced.
  void deliver(const wire::Answer& answer);
  void beginLive(const wire::RunInfo& before);
  void restart(Source source);
  void pick(std::int64_t step, std::optional<std::int64_t> ns);
  void note(int changes);
  /// Sends a command that `fill` completes, if there is a worker with a kernel to take it.
  void issue(const std::function<void(wire::Command&)>& fill);

  profiler::Recording recording_;
  Source source_ = Source::Stopped;
  std::string selected_;
  std::optional<wire::Shape> requestedShape_;
  profiler::SliceId slice_;
  std::vector<profiler::SliceId> otherSlices_;
  std::vector<wire::Place> places_;
  std::map<std::string, wire::Query> queries_;  // By asker: those that follow, or are unanswered.
  std::unique_ptr<StoredAnswers> storedAnswers_;
  std::int64_t latestStep_ = 0;
  std::optional<std::int64_t> pickedStep_;
  std::optional<std::int64_t> cursorNs_;
  bool isTuning_ = false;
  std::optional<wire::Build> build_;
  std::optional<profiler::TimeSpan> range_;
  std::optional<profiler::TimeSpan> marked_;
  mutable std::shared_ptr<const profiler::Recording> snapshot_;  // Of a file, whose events never change.
  QString host_;
  std::int64_t plannedSteps_ = 0;
  int pending_ = 0;
  int redrawIntervalMs_ = 25;
  QTimer redraw_;
  QElapsedTimer sinceRedraw_;
};

}  // namespace isobar::views
