#pragma once

#include "profiler/compare/field_comparison.h"
#include "views/model/run_model.h"
#include "views/model/side_job.h"

namespace isobar::views {

/// A baseline, and how the run on show differs from it. It asks for the run's slices as the run reaches them, and for
/// a twin once it rests. It has no widget.
class Comparison final : public QObject {
  Q_OBJECT

 public:
  explicit Comparison(RunModel& model);

  /// Keeps the run on show as it is now.
  void pin();
  void setBaseline(profiler::Recording recording, const QString& name);
  void clear();

  /// Null when nothing is pinned.
  const profiler::Recording* baseline() const { return baseline_.get(); }
  const QString& baselineName() const { return name_; }
  /// Null also while the baseline is the run on show itself, whose fields cannot differ.
  const profiler::FieldComparison* fields() const { return fields_.get(); }
  /// The run minus the baseline, as a recording for a map to show.
  RunModel& difference() { return difference_; }

  SideJob& twin() { return twin_; }
  /// Runs it however long it takes.
  void runTwin() { askForTwin(0); }
  const QString& whyNoTwin() const { return whyNoTwin_; }
  /// Nothing more is on its way.
  bool isSettled() const { return !asked_ && !twin_.isRunning(); }

 signals:
  void changed();

 private:
  void begin();
  void gather();
  void add(profiler::SliceId slice, std::int64_t step, const google::protobuf::RepeatedField<float>& values);
  void take(const wire::Answer& answer);
  void followCursor();
  bool isPlaying() const;
  void askForTwin(double mostSeconds);

  RunModel& model_;
  RunModel difference_;
  SideJob twin_;
  std::unique_ptr<const profiler::Recording> baseline_;
  QString name_;
  std::unique_ptr<profiler::FieldComparison> fields_;
  std::optional<std::pair<profiler::SliceId, std::int64_t>> asked_;
  std::weak_ptr<const wire::Mesh> comparedRun_;  // A run is known by its mesh, which no other shares.
  std::int64_t followedStep_ = 0;
  bool isTwinDue_ = false;
  QString whyNoTwin_;
};

}  // namespace isobar::views
