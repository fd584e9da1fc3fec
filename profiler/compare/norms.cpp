#include "profiler/compare/norms.h"

#include <numeric>

#include "profiler/inspect/interpolator.h"

namespace isobar::profiler {

std::vector<float> cellAreas(const wire::Mesh& mesh) {
  std::vector<float> areas(mesh.cell_sides_size());
  forEachCell(mesh, [&](std::uint32_t cell, std::span<const std::uint32_t> corners) {
    for (std::size_t side = 0; side < corners.size(); ++side) {
      areas[cell] +=
          static_cast<float>(solidAngle(pointOf(mesh.centres(), cell), pointOf(mesh.corners(), corners[side]),
                                        pointOf(mesh.corners(), corners[(side + 1) % corners.size()])));
    }
  });
  return areas;
}

wire::Norms normsOf(std::span<const float> baseline, std::span<const float> values, std::span<const float> areas) {
  double weights = 0;
  double sizes = 0;
  double squares = 0;
  double largest = 0;
  double fieldSquares = 0;
  for (std::size_t place = 0; place < values.size(); ++place) {
    const double difference = std::abs(double{values[place]} - baseline[place]);
    if (!std::isfinite(difference)) continue;
    const double weight = areas.size() == values.size() ? areas[place] : 1;
    weights += weight;
    sizes += weight * difference;
    squares += weight * difference * difference;
    fieldSquares += weight * baseline[place] * baseline[place];
    largest = std::max(largest, difference);
  }
  wire::Norms norms;
  if (weights == 0) return norms;
  norms.set_mean(sizes / weights);
  norms.set_rms(std::sqrt(squares / weights));
  norms.set_largest(largest);
  norms.set_field_rms(std::sqrt(fieldSquares / weights));
  return norms;
}

double variationOf(std::span<const float> values, std::span<const float> areas) {
  // Measured from the least value, no difference is negative, so the mean size is the mean.
  const float least =
      std::accumulate(values.begin(), values.end(), HUGE_VALF, [](float a, float b) { return std::fmin(a, b); });
  const wire::Norms above = normsOf(std::vector(values.size(), least), values, areas);
  return std::sqrt(std::max(0.0, above.rms() * above.rms() - above.mean() * above.mean()));
}

}  // namespace isobar::profiler
