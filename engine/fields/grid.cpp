#include "engine/fields/grid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace isobar::engine::fields {
namespace {

constexpr std::uint32_t kNone = ~0U;
constexpr double kWeld = 1e-6;  // Twice the rounding of a longitude in single precision.
constexpr double kBucket = 16 * kWeld;

Vector3 pointOf(const std::vector<double>& points, std::size_t number) {
  return {points[3 * number], points[3 * number + 1], points[3 * number + 2]};
}

}  // namespace

std::size_t placesIn(std::span<const NetcdfDimension> dimensions) {
  Slab slab;
  for (const NetcdfDimension& dimension : dimensions) slab.count.push_back(dimension.length);
  return slab.size();
}

Vector3 Grid::centre(std::size_t cell) const { return pointOf(polygons.centres, cell); }

Vector3 Grid::corner(std::size_t number) const { return pointOf(polygons.corners, number); }

double Grid::reach(std::size_t cell) const {
  const auto sides = polygons.cellSides.begin();
  const std::size_t first = std::accumulate(sides, sides + cell, std::size_t{0});
  double furthest = 0;
  for (const std::uint32_t number : std::span(polygons.cellCorners).subspan(first, sides[cell]))
    furthest = std::max(furthest, norm(corner(number) - centre(cell)));
  return furthest;
}

std::vector<double> Grid::areas() const {
  std::vector<double> all(polygons.cells());
  for (std::size_t cell = 0, first = 0; cell < all.size(); first += polygons.cellSides[cell++]) {
    const Vector3 a = corner(polygons.cellCorners[first]);
    for (std::size_t side = 2; side < polygons.cellSides[cell]; ++side) {
      const Vector3 b = corner(polygons.cellCorners[first + side - 1]);
      const Vector3 c = corner(polygons.cellCorners[first + side]);
      // Van Oosterom and Strackee's solid angle of a triangle.
      all[cell] += 2 * std::atan2(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
  }
  return all;
}

void Grid::setCorners(const NetcdfDimension& dimension, std::span<const Vector3> points, std::size_t first) {
  corners.dimensions = {dimension};
  for (std::size_t source = first; source < points.size(); ++source) {
    addCorner(points[source]);
    corners.sources.push_back(source);
  }
}

std::uint32_t Grid::addCorner(Vector3 point) {
  polygons.corners.insert(polygons.corners.end(), {point.x, point.y, point.z});
  return polygons.corners.size() / 3 - 1;
}

void Grid::addCell(std::size_t source, std::vector<std::uint32_t> ring, Vector3 middle) {
  ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  while (ring.size() > 1 && ring.back() == ring.front()) ring.pop_back();
  Vector3 sum;
  Vector3 area;
  for (std::size_t side = 0; side < ring.size(); ++side) {
    const Vector3 from = corner(ring[side]);
    sum += from;
    area += cross(from - corner(ring[0]), corner(ring[(side + 1) % ring.size()]) - corner(ring[0]));
  }
  if (!(std::abs(dot(area, sum)) > 0)) return;
  if (dot(area, sum) < 0) std::ranges::reverse(ring);
  if (!isFinite(middle)) middle = normalized(sum);
  polygons.centres.insert(polygons.centres.end(), {middle.x, middle.y, middle.z});
  polygons.cellSides.push_back(ring.size());
  polygons.cellCorners.insert(polygons.cellCorners.end(), ring.begin(), ring.end());
  cells.sources.push_back(source);
}

CornerWelder::CornerWelder(Grid& grid, std::size_t cells) : grid_(grid), newest_(std::bit_ceil(4 * cells), kNone) {}

void CornerWelder::addCell(std::size_t source, std::span<const Vector3> points, Vector3 middle) {
  double size = 0;
  for (const Vector3 point : points) size = std::max(size, norm(point - points[0]));
  std::vector<std::uint32_t> ring;
  ring.reserve(points.size());
  for (const Vector3 point : points) ring.push_back(cornerAt(point, std::min(kWeld, size / 50)));
  grid_.addCell(source, std::move(ring), middle);
}

std::uint32_t CornerWelder::cornerAt(Vector3 point, double tolerance) {
  const auto boxOf = [](Vector3 at) {
    return std::array{std::llround(at.x / kBucket), std::llround(at.y / kBucket), std::llround(at.z / kBucket)};
  };
  const auto bucket = [&](long long x, long long y, long long z) -> std::uint32_t& {
    return newest_[static_cast<std::size_t>((x * 73856093) ^ (y * 19349663) ^ (z * 83492791)) & (newest_.size() - 1)];
  };
  const auto low = boxOf(point - Vector3{tolerance, tolerance, tolerance});
  const auto high = boxOf(point + Vector3{tolerance, tolerance, tolerance});
  for (long long x = low[0]; x <= high[0]; ++x) {
    for (long long y = low[1]; y <= high[1]; ++y) {
      for (long long z = low[2]; z <= high[2]; ++z) {
        for (std::uint32_t known = bucket(x, y, z); known != kNone; known = older_[known]) {
          if (norm(grid_.corner(known) - point) <= tolerance) return known;
        }
      }
    }
  }
  const auto own = boxOf(point);
  std::uint32_t& newest = bucket(own[0], own[1], own[2]);
  older_.push_back(newest);
  return newest = grid_.addCorner(point);
}

}  // namespace isobar::engine::fields
