#include "profiler/inspect/zonal_bands.h"

#include <algorithm>

namespace isobar::profiler {
namespace {

constexpr double kMostBands = 360;

/// The part of a triangle in which a linear function, with these ascending values at its vertices, is below `level`.
double partBelow(const std::array<double, 3>& at, double level) {
  if (level <= at[0]) return 0;
  if (level >= at[2]) return 1;
  return level <= at[1] ? (level - at[0]) * (level - at[0]) / ((at[1] - at[0]) * (at[2] - at[0]))
                        : 1 - (at[2] - level) * (at[2] - level) / ((at[2] - at[1]) * (at[2] - at[0]));
}

std::vector<double> latitudesOf(const google::protobuf::RepeatedField<float>& points) {
  std::vector<double> latitudes(points.size() / 3);
  for (std::size_t i = 0; i < latitudes.size(); ++i) latitudes[i] = latitudeOf(pointOf(points, i));
  return latitudes;
}

void addArea(Stencil& band, std::uint32_t item, double area) {
  if (band.empty() || band.back().item != item) band.push_back({item, 0});
  band.back().weight += static_cast<float>(area);
}

}  // namespace

ZonalBands zonalBandsOf(const wire::Mesh& mesh, bool ofCorners) {
  const std::vector<double> ofCentre = latitudesOf(mesh.centres());
  const std::vector<double> ofCorner = latitudesOf(mesh.corners());
  double south = 90;
  double north = -90;
  double extents = 0;
  forEachCell(mesh, [&](std::uint32_t cell, std::span<const std::uint32_t> corners) {
    double low = ofCentre[cell];
    double high = low;
    for (const std::uint32_t corner : corners) {
      low = std::min(low, ofCorner[corner]);
      high = std::max(high, ofCorner[corner]);
    }
    south = std::min(south, low);
    north = std::max(north, high);
    extents += high - low;
  });
  if (!(extents > 0)) return {};
  const double count = std::clamp(std::round((north - south) * mesh.cell_sides_size() / extents), 1.0, kMostBands);
  const double width = (north - south) / count;

  ZonalBands bands{{}, std::vector<Stencil>(static_cast<std::size_t>(count))};
  for (int band = 0; band < count; ++band) bands.latitudes.push_back(south + (band + 0.5) * width);
  forEachCell(mesh, [&](std::uint32_t cell, std::span<const std::uint32_t> corners) {
    for (std::size_t side = 0; side < corners.size(); ++side) {
      const std::uint32_t a = corners[side];
      const std::uint32_t b = corners[(side + 1) % corners.size()];
      const double area =
          solidAngle(pointOf(mesh.centres(), cell), pointOf(mesh.corners(), a), pointOf(mesh.corners(), b));
      std::array at{ofCentre[cell], ofCorner[a], ofCorner[b]};
      std::ranges::sort(at);
      for (auto band = static_cast<int>((at[0] - south) / width); band < count && south + band * width < at[2];
           ++band) {
        const double part = partBelow(at, south + (band + 1) * width) - partBelow(at, south + band * width);
        if (part < 1e-6) continue;  // Rounding, where a side lies along the band's edge.
        addArea(bands.areas[band], ofCorners ? a : cell, area * part / 2);
        addArea(bands.areas[band], ofCorners ? b : cell, area * part / 2);
      }
    }
  });
  return bands;
}

}  // namespace isobar::profiler
