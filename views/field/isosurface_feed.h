#pragma once

#include "views/field/mesh_parts.h"
#include "views/field/time_means.h"

namespace isobar::views {

/// Follows a field's volume from step to step, and makes its isosurface off the GUI thread. One is made at a time,
/// from the newest volume and value, so a dragged slider or a fast run queues nothing.
class IsosurfaceFeed : public std::enable_shared_from_this<IsosurfaceFeed> {
 public:
  struct Made {
    std::shared_ptr<const Isosurface> surface;
    std::int64_t step = 0;
    double value = 0;
    Extremes values;  ///< Of every volume so far.
    Frames frames;    ///< Of the same step. They are held here, for a long run's store may drop them meanwhile.
  };

  IsosurfaceFeed(RunModel& model, int field, Background& background, std::function<void()> ready);
  /// Stops following.
  void withdraw();

  int field() const { return field_; }
  /// Metres; none where the levels are not heights, and are then drawn evenly spaced.
  std::optional<double> topHeight() const { return topHeight_; }

  /// Returns false for an answer to someone else.
  bool take(const wire::Answer& answer);
  /// The step of the newest volume.
  std::optional<std::int64_t> step() const;
  /// Starts on the newest volume, unless it is done or the last is unfinished. With no value, it chooses one.
  void make(const std::shared_ptr<const Surface>& ground, std::optional<double> value, const Frames& frames);

  const std::optional<Made>& made() const { return made_; }
  bool isBusy() const { return isBusy_; }
  const QString& refusal() const { return refusal_; }

 private:
  RunModel& model_;
  int field_;
  Background& background_;
  std::function<void()> ready_;
  std::vector<double> heights_;
  std::optional<double> topHeight_;
  std::shared_ptr<const wire::Answer> volume_;
  std::weak_ptr<const wire::Answer> begunVolume_;
  std::optional<double> begunValue_;
  std::optional<double> chosenValue_;
  std::optional<Made> made_;
  bool isBusy_ = false;
  QString refusal_;
};

}  // namespace isobar::views
