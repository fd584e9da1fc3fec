// Cell centres alone. Each gets its Voronoi polygon, cut short where it would reach into a region with no centres.

#include <algorithm>

#include "engine/fields/delaunay.h"
#include "engine/fields/readers.h"

namespace isobar::engine::fields {
namespace {

constexpr double kWidestCell = 80 * kDegree;

struct Extent {
  double reach = 0;  ///< Radians: to the cell's furthest corner, leaving out those in a void.
  bool isOnBorder = false;
};

/// A void is a triangle much wider than both the usual one and the narrowest at each of its points.
std::vector<Extent> extentsOf(std::size_t points, const std::vector<DelaunayTriangle>& triangles) {
  std::vector<double> radii;
  std::vector<double> narrowest(points, HUGE_VAL);
  for (const DelaunayTriangle& triangle : triangles) {
    radii.push_back(triangle.radius);
    for (const std::uint32_t point : triangle.points) narrowest[point] = std::min(narrowest[point], triangle.radius);
  }
  const auto median = radii.begin() + (std::ssize(radii) - 1) / 2;
  std::ranges::nth_element(radii, median);

  std::vector<Extent> extents(points);
  for (const DelaunayTriangle& triangle : triangles) {
    const auto [a, b, c] = triangle.points;
    const double widest = std::max({3 * *median, 4 * narrowest[a], 4 * narrowest[b], 4 * narrowest[c]});
    for (const std::uint32_t point : triangle.points)
      extents[point].isOnBorder |= triangle.radius > std::min(widest, kWidestCell);
  }
  for (const DelaunayTriangle& triangle : triangles) {
    if (std::ranges::all_of(triangle.points, [&](std::uint32_t point) { return extents[point].isOnBorder; })) continue;
    for (const std::uint32_t point : triangle.points)
      extents[point].reach = std::max(extents[point].reach, triangle.radius);
  }
  for (std::size_t point = 0; point < points; ++point) {
    if (extents[point].reach == 0) extents[point].reach = std::min({narrowest[point], *median, kWidestCell});
  }
  return extents;
}

/// Cuts off the part of a ring that is nearer to `other` than to `centre`.
void clip(std::vector<Vector3>& ring, Vector3 centre, Vector3 other) {
  std::vector<Vector3> kept;
  kept.reserve(ring.size() + 1);
  for (std::size_t side = 0; side < ring.size(); ++side) {
    const Vector3 from = ring[side];
    const Vector3 to = ring[(side + 1) % ring.size()];
    const double start = dot(from, centre - other);
    const double end = dot(to, centre - other);
    if (start >= 0) kept.push_back(from);
    if ((start >= 0) != (end >= 0)) kept.push_back(from + (start / (start - end)) * (to - from));
  }
  ring = std::move(kept);
}

/// What the neighbours leave of an octagon. A cell on a border is also cut by their mirror images, which gives it the
/// shape of those inside, except where that would open a gap beside one of them.
std::vector<Vector3> cellAround(std::size_t point, std::span<const std::uint32_t> neighbours,
                                const std::vector<Vector3>& points, const std::vector<Extent>& extents) {
  const Vector3 centre = points[point];
  const Vector3 east = 1.1 * std::tan(extents[point].reach) * eastAt(centre);
  std::vector<Vector3> ring(8);
  for (int corner = 0; corner < 8; ++corner)
    ring[corner] =
        centre + std::cos(45 * kDegree * corner) * east + std::sin(45 * kDegree * corner) * cross(centre, east);
  for (const std::uint32_t other : neighbours) clip(ring, centre, points[other]);

  const auto towards = [&](Vector3 corner, Vector3 other) {  // 0 on the line between the two cells.
    return dot(corner, other - centre) / dot(other - centre, other - centre);
  };
  std::vector<Vector3> shared;
  for (const std::uint32_t other : neighbours) {
    if (!extents[point].isOnBorder || extents[other].isOnBorder) continue;
    std::ranges::copy_if(ring, std::back_inserter(shared),
                         [&](Vector3 corner) { return towards(corner, points[other]) > -1e-3; });
  }
  for (const std::uint32_t other : extents[point].isOnBorder ? neighbours : neighbours.first(0)) {
    const Vector3 image = 2 * dot(centre, points[other]) * centre - points[other];
    if (std::ranges::none_of(shared, [&](Vector3 corner) { return towards(corner, image) > 0; }))
      clip(ring, centre, image);
  }
  for (Vector3& corner : ring) corner = normalized(corner);
  return ring;
}

}  // namespace

std::optional<Grid> readCentres(const NetcdfFile& file, const Coordinates& centres) {
  if (centres.isRectilinear()) return std::nullopt;
  std::vector<Vector3> points;
  std::vector<std::size_t> sources;
  {
    // Of points that coincide, as a row of them does at a pole, the first is kept.
    const std::vector<Vector3> all = readPoints(file, centres);
    Grid distinct;
    CornerWelder welder(distinct, all.size());
    for (std::size_t source = 0; source < all.size(); ++source) {
      if (!isFinite(all[source]) || welder.cornerAt(all[source], 1e-7) < points.size()) continue;
      points.push_back(all[source]);
      sources.push_back(source);
    }
  }
  if (points.size() < 4) return std::nullopt;

  const std::vector<DelaunayTriangle> triangles = sphericalDelaunay(points);
  const std::vector<Extent> extents = extentsOf(points.size(), triangles);
  std::vector<std::vector<std::uint32_t>> adjacent(points.size());
  for (const DelaunayTriangle& triangle : triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      for (const int other : {1, 2}) adjacent[triangle.points[corner]].push_back(triangle.points[(corner + other) % 3]);
    }
  }

  Grid grid{.format = "cell centres", .cells = {centres.dimensions()}};
  CornerWelder welder(grid, points.size());
  for (std::size_t point = 0; point < points.size(); ++point) {
    std::vector<std::uint32_t>& around = adjacent[point];
    std::ranges::sort(around);
    around.erase(std::unique(around.begin(), around.end()), around.end());
    if (!around.empty()) welder.addCell(sources[point], cellAround(point, around, points, extents), points[point]);
  }
  return grid;
}

}  // namespace isobar::engine::fields
