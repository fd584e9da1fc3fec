#pragma once

#include "views/model/run_model.h"

namespace isobar::views {

using FramePointer = std::shared_ptr<const wire::FieldFrame>;
using Frames = std::map<profiler::SliceId, FramePointer>;

/// Asks for the time means of some slices, all over one span of steps, and holds the answers.
class TimeMeans {
 public:
  explicit TimeMeans(RunModel& model) : model_(model) {}

  /// The span runs from `skip`, a fraction of the run, to its end. It grows only while the run rests.
  /// Any other slice is forgotten.
  void want(const std::vector<profiler::SliceId>& slices, double skip);
  /// Returns false for an answer to someone else.
  bool take(const wire::Answer& answer);

  /// Those that are complete.
  Frames frames() const;
  /// 1 once each is complete or refused.
  double progress() const;
  QStringList refusals() const;
  /// "Mean of 49 times, Day 0, 00:00 to Day 1, 00:00"
  QString describe(profiler::SliceId slice) const;

 private:
  struct Mean {
    wire::Answer answer;  ///< Its values have been moved to `frame`.
    FramePointer frame;
  };

  RunModel& model_;
  std::map<profiler::SliceId, Mean> means_;
  std::int64_t lastStep_ = 0;
};

}  // namespace isobar::views
