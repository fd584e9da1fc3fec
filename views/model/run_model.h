#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "profiler/trace/recording.h"

namespace isobar::views {

/// The recording on show, with the one selection and the one time cursor that hold in every view.
/// Views read it, and ask it for changes; it alone speaks to the worker, through `commandIssued`.
class RunModel : public QObject {
  Q_OBJECT

 public:
  enum class Source {
    Live,     ///< A worker holds this run, and takes commands.
    Stopped,  ///< It was live, and its worker or its run has gone.
    File,
  };

  /// What has changed since the views last drew.
  enum Change {
    Run = 1,  ///< Another recording altogether; every other flag is set with it.
    Kernels = 2,
    Activity = 4,
    Frames = 8,
    Status = 16,
    Selection = 32,
    Cursor = 64,
    Everything = 127,
  };

  RunModel();

  /// The least time between redraws for a run's own progress. What the user asks for is never held back.
  void setRedrawInterval(int milliseconds) { redrawIntervalMs_ = milliseconds; }

  const profiler::Recording& recording() const { return recording_; }
  Source source() const { return source_; }
  bool isLive() const { return source_ == Source::Live; }
  bool isGpu() const { return recording_.run().device().backend() == "cuda"; }
  /// "Live on NVIDIA H200", or "Recorded on ...".
  QString provenance() const;

  /// Takes a worker's record. Throws InputError, with a predicate, if it is inconsistent.
  void applyLive(wire::Record&& record);
  void showFile(profiler::Recording recording);
  void markStopped();
  /// The worker turned a request down, so controls go back to what is true.
  void noteRefusal();

  /// Null when there is no kernel.
  const wire::KernelInfo* selectedKernel() const;
  void selectKernel(const std::string& name);
  void requestShape(const wire::Shape& shape);
  /// Of the selected kernel at the shape last asked for, unless they are known or cannot be had.
  void requestMissingCounters();
  void requestAllCounters();

  profiler::SliceId slice() const { return slice_; }
  void watch(profiler::SliceId slice);

  /// The step that the views show: the picked one, or else the latest.
  std::int64_t shownStep() const { return pickedStep_.value_or(latestStep_); }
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

 private:
  void restart(Source source);
  void pick(std::int64_t step, std::optional<std::int64_t> ns);
  void note(int changes);

  profiler::Recording recording_;
  Source source_ = Source::Stopped;
  std::string selected_;
  std::optional<wire::Shape> requestedShape_;
  profiler::SliceId slice_;
  std::int64_t latestStep_ = 0;
  std::optional<std::int64_t> pickedStep_;
  std::optional<std::int64_t> cursorNs_;
  int pending_ = 0;
  int redrawIntervalMs_ = 25;
  QTimer redraw_;
  QElapsedTimer sinceRedraw_;
};

}  // namespace isobar::views
