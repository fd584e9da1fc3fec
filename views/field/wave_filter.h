#pragma once

#include "views/field/colour_scale.h"
#include "views/field/time_means.h"

namespace isobar::views {

/// Asks for one slice with only some zonal wavenumbers, at whichever step is on show, and holds the latest answer.
class WaveFilter {
 public:
  struct Made {
    FramePointer frame;
    wire::FieldInfo field;  ///< Without the zonal mean, any variable is signed.
    ColourScale scale;      ///< It only widens.
    QString description;
  };

  explicit WaveFilter(RunModel& model) : model_(model) {}

  /// With no waves, it withdraws its question.
  void want(profiler::SliceId slice, std::optional<std::pair<int, int>> waves);
  /// Returns false for an answer to someone else.
  bool take(const wire::Answer& answer);

  const std::optional<Made>& made() const { return made_; }
  const QString& refusal() const { return refusal_; }

 private:
  RunModel& model_;
  wire::Query query_;
  std::optional<Made> made_;
  QString refusal_;
};

}  // namespace isobar::views
