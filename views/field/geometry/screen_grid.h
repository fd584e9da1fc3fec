#pragma once

#include "views/field/geometry/projection.h"

namespace isobar::profiler {
class Interpolator;
}

namespace isobar::views {

/// Values at evenly spaced pixels, by rows.
template <class Value>
struct Raster {
  int columns = 0;
  int rows = 0;
  double spacing = 1;
  std::vector<Value> values;

  const Value& at(int column, int row) const { return values[row * columns + column]; }
  Pixel pixel(int column, int row) const { return Pixel{column + 0.5, row + 0.5} * spacing; }
};

/// How a mesh is sampled at evenly spaced pixels of one view. Arrows, streamlines and labels are made from such
/// samples, so a new frame costs the same few thousand sums however large the mesh is.
class ScreenGrid {
 public:
  ScreenGrid(const Projection& projection, const MeshView& mesh, const profiler::Interpolator& interpolator,
             bool isOnCorners);

  /// NaN where there is no value, and at the very edge of the globe.
  Raster<float> sample(std::span<const float> values) const;
  /// Each points the way that the wind blows on the map, and is as long as its speed.
  Raster<Pixel> sampleWind(std::span<const float> eastward, std::span<const float> northward) const;

 private:
  struct Term {
    std::uint32_t source = 0;
    float weight = 0;
    // The source's east, in the sample's east and north. Near a pole the two differ widely.
    float cosine = 1;
    float sine = 0;
  };
  struct Sample {
    std::uint32_t firstTerm = 0;
    std::uint32_t terms = 0;
    Pixel east;
    Pixel north;
  };

  template <class Value, class Sum>
  Raster<Value> sampleWith(Sum sum) const;

  Raster<Sample> samples_;
  std::vector<Term> terms_;
};

}  // namespace isobar::views
