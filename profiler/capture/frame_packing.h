#pragma once

// A demo's frames, rounded to whole multiples of a quantum and coded as differences in time and then along the mesh.

#include <map>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// One object packs a file's frames, in order, and another unpacks them in the same order.
class FramePacking {
 public:
  /// A value moves by at most 1/2048 of the frame's range. One that is not finite becomes NaN.
  wire::PackedFrame pack(const wire::FieldFrame& frame);
  /// Throws InputError, with a predicate.
  wire::FieldFrame unpack(const wire::PackedFrame& packed);

 private:
  /// The slice's last values as they were rounded, or zeros.
  std::vector<float>& before(const wire::PackedFrame& packed, int size);

  std::map<std::pair<int, int>, std::vector<float>> last_;
};

}  // namespace isobar::profiler
