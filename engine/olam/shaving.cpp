#include "engine/olam/shaving.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/core/error.h"

namespace isobar::engine::olam {
namespace {

constexpr double kLeastOpenSide = 0.3;
constexpr int kFewestOpenSides = 3;
/// The far tail of a hill cuts nothing.
constexpr double kWhole = 1 - 1e-7;
constexpr int kWindDirections = 18;

/// The mean of x, held to between 0 and 1, as it runs evenly from a to b.
double meanClamped(double a, double b) {
  if (std::abs(b - a) < 1e-6) return std::clamp((a + b) / 2, 0.0, 1.0);
  const auto integral = [](double x) { return x <= 0 ? 0 : x < 1 ? x * x / 2 : x - 0.5; };
  return (integral(b) - integral(a)) / (b - a);
}

/// The share of a sloping triangle that lies below a height.
double triangleBelow(std::array<double, 3> heights, double height) {
  std::ranges::sort(heights);
  const auto [low, middle, high] = heights;
  if (height >= high) return 1;
  if (height <= low) return 0;
  return height < middle ? (height - low) * (height - low) / ((middle - low) * (high - low))
                         : 1 - (high - height) * (high - height) / ((high - middle) * (high - low));
}

}  // namespace

Shaving::Shaving(const Mesh& mesh, const VerticalGrid& grid, const Ground& ground)
    : cellFloors(mesh.cells.size()), edgeFloors(mesh.edges.size()), mesh_(mesh), grid_(grid), ground_(ground) {
  const double summit = std::max(std::ranges::max(ground.onCells), std::ranges::max(ground.onCorners));
  if (summit > grid.lid() / 2)
    throw InputError(
        fmt::format("The terrain rises to {:.0f} m, and may reach only half the lid's {:.0f} m.", summit, grid.lid()));
  for (int edge = 0; summit > 0 && edge < std::ssize(mesh.edges); ++edge) {
    while (sideAboveGround(edge, edgeFloors[edge]) < kLeastOpenSide) ++edgeFloors[edge];
  }
  for (bool hasChanged = summit > 0; std::exchange(hasChanged, false);) {
    for (std::size_t index = 0; index < mesh.cells.size(); ++index) {
      const MeshCell& cell = mesh.cells[index];
      std::array<int, kMaxSides> floors{};
      for (int side = 0; side < kMaxSides; ++side)
        floors[side] = side < cell.sides ? edgeFloors[cell.edges[side]] : kMaxLevels;
      std::ranges::sort(floors);
      const int floor = cellFloors[index] = floors[kFewestOpenSides - 1];
      hasChanged = hasChanged || floors.front() < floor;
      for (int side = 0; side < cell.sides; ++side)
        edgeFloors[cell.edges[side]] = std::max(edgeFloors[cell.edges[side]], floor);
    }
  }
}

double Shaving::sideAboveGround(int edge, int level) const {
  const auto above = [&](int end) {
    return (grid_.top(level) - ground_.onCorners[mesh_.edges[edge].corners[end]]) / grid_.thickness(level);
  };
  const double share = meanClamped(above(0), above(1));
  return share < kWhole ? share : 1;
}

double Shaving::openSide(int edge, int level) const {
  return level < edgeFloors[edge] ? 0 : sideAboveGround(edge, level);
}

double Shaving::areaBelow(int cell, double height) const {
  const MeshCell& own = mesh_.cells[cell];
  double below = 0;
  double whole = 0;
  for (int side = 0; side < own.sides; ++side) {
    const MeshEdge& edge = mesh_.edges[own.edges[side]];
    whole += edge.length * edge.distance;
    below +=
        edge.length * edge.distance
        * triangleBelow({ground_.onCells[cell], ground_.onCorners[edge.corners[0]], ground_.onCorners[edge.corners[1]]},
                        height);
  }
  return below / whole;
}

/// The most, over the wind's directions, that leaves through the open sides, as a share of what would leave a whole
/// cell.
double Shaving::crossingShare(int cell, int level) const {
  static const auto kDirections = [] {
    std::array<Vector3, kWindDirections> all;
    for (int turn = 0; turn < kWindDirections; ++turn) all[turn] = pointAt(0, 360.0 * turn / kWindDirections);
    return all;
  }();
  const MeshCell& own = mesh_.cells[cell];
  const Vector3 east = eastAt(own.centre);
  const Vector3 north = cross(own.centre, east);
  std::array<double, kWindDirections> open{};
  std::array<double, kWindDirections> whole{};
  for (int side = 0; side < own.sides; ++side) {
    const MeshEdge& edge = mesh_.edges[own.edges[side]];
    const Vector3 outward = mesh_.outwardSign(cell, own.edges[side]) * edge.length
                            * Vector3{dot(edge.normal, east), dot(edge.normal, north), 0};
    const double share = openSide(own.edges[side], level);
    for (int turn = 0; turn < kWindDirections; ++turn) {
      const double out = std::max(0.0, dot(outward, kDirections[turn]));
      whole[turn] += out;
      open[turn] += share * out;
    }
  }
  double most = 0;
  for (int turn = 0; turn < kWindDirections; ++turn) most = std::max(most, open[turn] / whole[turn]);
  return most;
}

std::vector<Shaving::OpenCell> Shaving::openColumn(int cell) const {
  std::vector<OpenCell> column(cellFloors[cell]);
  double bottom = 0;
  for (int level = cellFloors[cell]; level < grid_.levels() && bottom < 1; ++level) {
    const double top = std::max(bottom, areaBelow(cell, grid_.top(level)));
    const double volume = std::max((bottom + top) / 2, crossingShare(cell, level));
    if (level == 0 && volume >= 1) break;
    bottom = column.emplace_back(OpenCell{volume, std::max(top, volume)}).top;
  }
  return column;
}

}  // namespace isobar::engine::olam
