#include "profiler/inspect/interpolator.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace isobar::profiler {
namespace {

using engine::Vector3;

constexpr std::size_t kCellsInALeaf = 8;
constexpr double kRounding = 2e-7;  // Of a mesh's FP32 coordinates, in radians.

/// Spherical mean value coordinates (Langer, Belyaev and Seidel 2006) of a point in an anticlockwise polygon:
/// w_i = (tan(a_{i-1} / 2) + tan(a_i / 2)) / sin(d_i), for angles a at the point and distances d. Empty outside it.
Stencil meanValueWeights(Vector3 point, std::span<const std::uint32_t> items,
                         const google::protobuf::RepeatedField<float>& positions) {
  const auto spokeTo = [&](std::size_t i) {
    const Vector3 vertex = pointOf(positions, items[i % items.size()]);
    return vertex - dot(vertex, point) * point;
  };
  const auto isNear = [&](std::size_t i) { return dot(pointOf(positions, items[i % items.size()]), point) > 0; };
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (norm(spokeTo(i)) < kRounding && isNear(i)) return {{items[i], 1}};
  }
  Stencil stencil;
  for (const std::uint32_t item : items) stencil.push_back({item, 0});
  double winding = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t next = (i + 1) % items.size();
    const Vector3 from = spokeTo(i);
    const Vector3 to = spokeTo(next);
    const double sine = dot(cross(from, to), point);
    const bool isOnSide = dot(from, to) < 0 && std::abs(sine) < kRounding * norm(to - from);
    if (isOnSide && isNear(i))
      return {{items[i], static_cast<float>(norm(to))}, {items[next], static_cast<float>(norm(from))}};
    const double angle = std::atan2(sine, dot(from, to));
    winding += angle;
    stencil[i].weight += static_cast<float>(std::tan(angle / 2) / norm(from));
    stencil[next].weight += static_cast<float>(std::tan(angle / 2) / norm(to));
  }
  return winding > std::numbers::pi ? stencil : Stencil();
}

}  // namespace

void Interpolator::Box::cover(Vector3 point, double margin) {
  const auto moved = [&](double by) {
    return std::array{static_cast<float>(point.x + by), static_cast<float>(point.y + by),
                      static_cast<float>(point.z + by)};
  };
  cover({moved(-margin), moved(margin)});
}

void Interpolator::Box::cover(const Box& other) {
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], other.low[axis]);
    high[axis] = std::max(high[axis], other.high[axis]);
  }
}

bool Interpolator::Box::holds(Vector3 point) const {
  return point.x >= low[0] && point.x <= high[0] && point.y >= low[1] && point.y <= high[1] && point.z >= low[2]
         && point.z <= high[2];
}

Interpolator::Interpolator(const wire::Mesh& mesh)
    : mesh_(mesh),
      firstCorner_(mesh.cell_sides_size() + 1),
      firstCell_(mesh.corners_size() / 3 + 1),
      cellsOfCorners_(mesh.cell_corners_size()),
      order_(mesh.cell_sides_size()),
      boxes_(2 * std::bit_ceil(order_.size() / kCellsInALeaf + 1)) {
  std::partial_sum(mesh.cell_sides().begin(), mesh.cell_sides().end(), firstCorner_.begin() + 1);
  for (const std::uint32_t corner : mesh.cell_corners()) ++firstCell_[corner];
  std::partial_sum(firstCell_.begin(), firstCell_.end(), firstCell_.begin());
  std::iota(order_.begin(), order_.end(), 0);
  for (const std::uint32_t cell : order_) {
    for (const std::uint32_t corner : cornersOf(cell)) cellsOfCorners_[--firstCell_[corner]] = cell;
  }
  build(1, order_);
}

std::span<const std::uint32_t> Interpolator::cornersOf(std::uint32_t cell) const {
  return {mesh_.cell_corners().data() + firstCorner_[cell], firstCorner_[cell + 1] - firstCorner_[cell]};
}

Interpolator::Box Interpolator::build(std::size_t node, std::span<std::uint32_t> cells) {
  Box box;
  if (cells.size() <= kCellsInALeaf) {
    for (const std::uint32_t cell : cells) {
      double bulge = 0;  // How far the sphere can stand out from the flat polygon.
      for (const std::uint32_t corner : cornersOf(cell))
        bulge = std::max(bulge, 1 - dot(pointOf(mesh_.corners(), corner), pointOf(mesh_.centres(), cell)));
      for (const std::uint32_t corner : cornersOf(cell))
        box.cover(pointOf(mesh_.corners(), corner), bulge + 4 * kRounding);
    }
    return boxes_[node] = box;
  }
  Box centres;
  for (std::size_t i = 0; i < cells.size(); i += 1 + cells.size() / 64)
    centres.cover(pointOf(mesh_.centres(), cells[i]), 0);
  int widest = 0;
  for (int axis = 1; axis < 3; ++axis)
    widest = centres.high[axis] - centres.low[axis] > centres.high[widest] - centres.low[widest] ? axis : widest;
  const std::size_t half = cells.size() / 2;
  const float* along = mesh_.centres().data() + widest;
  std::nth_element(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(half), cells.end(),
                   [along](std::size_t a, std::size_t b) { return along[3 * a] < along[3 * b]; });
  box = build(2 * node, cells.first(half));
  box.cover(build(2 * node + 1, cells.subspan(half)));
  return boxes_[node] = box;
}

std::optional<std::uint32_t> Interpolator::search(std::size_t node, std::span<const std::uint32_t> cells,
                                                  Vector3 point) const {
  if (!boxes_[node].holds(point)) return std::nullopt;
  if (cells.size() > kCellsInALeaf) {
    const auto found = search(2 * node, cells.first(cells.size() / 2), point);
    return found ? found : search(2 * node + 1, cells.subspan(cells.size() / 2), point);
  }
  for (const std::uint32_t cell : cells) {
    if (!meanValueWeights(point, cornersOf(cell), mesh_.corners()).empty()) return cell;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> Interpolator::cellAt(Vector3 point) const { return search(1, order_, point); }

std::vector<std::uint32_t> Interpolator::cellsAround(std::uint32_t corner) const {
  std::vector<std::uint32_t> cells(cellsOfCorners_.begin() + firstCell_[corner],
                                   cellsOfCorners_.begin() + firstCell_[corner + 1]);
  const Vector3 east = eastAt(pointOf(mesh_.corners(), corner));
  const Vector3 north = northAt(pointOf(mesh_.corners(), corner));
  std::ranges::sort(cells, {}, [&](std::uint32_t cell) {
    return std::atan2(dot(pointOf(mesh_.centres(), cell), north), dot(pointOf(mesh_.centres(), cell), east));
  });
  return cells;
}

Stencil Interpolator::stencilAt(Vector3 point, bool ofCorners) const {
  const auto cell = cellAt(point);
  if (!cell) return {};
  if (ofCorners) return meanValueWeights(point, cornersOf(*cell), mesh_.corners());
  // The centres around each corner make the polygons of the dual mesh, and one of them holds the point.
  for (const std::uint32_t corner : cornersOf(*cell)) {
    if (Stencil stencil = meanValueWeights(point, cellsAround(corner), mesh_.centres()); !stencil.empty())
      return stencil;
  }
  return {{*cell, 1}};
}

}  // namespace isobar::profiler
