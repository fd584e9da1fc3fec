#pragma once

#include <limits>
#include <map>
#include <memory>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

struct SliceId {
  int field = 0;
  int level = 0;

  auto operator<=>(const SliceId&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// The field frames of a recording, by slice and step.
class FrameStore {
 public:
  struct Series {
    std::map<std::int64_t, std::shared_ptr<const wire::FieldFrame>> byStep;
    /// Of the finite values of every frame that was ever added; least > most if there were none.
    float least = std::numeric_limits<float>::max();
    float most = std::numeric_limits<float>::lowest();
  };

  /// Beyond either limit, the frames that lie closest to their neighbours go first.
  explicit FrameStore(std::size_t framesPerSlice = SIZE_MAX, std::size_t bytes = SIZE_MAX)
      : framesPerSlice_(framesPerSlice), mostBytes_(bytes) {}

  void add(wire::FieldFrame frame);

  /// Null if the slice has no frame.
  std::shared_ptr<const wire::FieldFrame> nearest(SliceId slice, std::int64_t step) const;
  const std::map<SliceId, Series>& slices() const { return slices_; }

 private:
  void thin(Series& series, std::int64_t sparedStep);

  std::size_t framesPerSlice_;
  std::size_t mostBytes_;
  std::size_t bytes_ = 0;
  std::map<SliceId, Series> slices_;
};

}  // namespace isobar::profiler
