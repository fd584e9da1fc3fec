#pragma once

// Finding a place on a mesh of any polygons, and a field's value there. Building costs O(n log n), a place O(log n).

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "engine/mesh/vector3.h"
#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// Point `index` of a mesh's centres or corners.
inline engine::Vector3 pointOf(const google::protobuf::RepeatedField<float>& points, std::size_t index) {
  const float* xyz = points.data() + 3 * index;
  return {xyz[0], xyz[1], xyz[2]};
}

template <class Visit>
void forEachCell(const wire::Mesh& mesh, const Visit& visit) {
  const std::uint32_t* corners = mesh.cell_corners().data();
  for (int cell = 0; cell < mesh.cell_sides_size(); corners += mesh.cell_sides(cell++))
    visit(static_cast<std::uint32_t>(cell), std::span(corners, mesh.cell_sides(cell)));
}

/// Van Oosterom and Strackee's formula.
inline double solidAngle(engine::Vector3 a, engine::Vector3 b, engine::Vector3 c) {
  return 2 * std::atan2(std::abs(dot(a, cross(b - a, c - a))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
}

/// One cell's or corner's part in a weighted mean.
struct Share {
  std::uint32_t item = 0;
  float weight = 0;
};
using Stencil = std::vector<Share>;

/// The weighted mean of the finite values, or NaN if they hold no more than `leastPart` of the weight.
template <class ValueOf>
float weightedMean(const Stencil& stencil, double leastPart, const ValueOf& valueOf) {
  double sum = 0;
  double present = 0;
  double whole = 0;
  for (const Share& share : stencil) {
    whole += share.weight;
    if (const float value = valueOf(share.item); std::isfinite(value)) {
      sum += double{share.weight} * value;
      present += share.weight;
    }
  }
  return present > leastPart * whole ? static_cast<float>(sum / present) : NAN;
}

class Interpolator {
 public:
  /// The mesh must outlive it.
  explicit Interpolator(const wire::Mesh& mesh);

  /// None outside a regional mesh.
  std::optional<std::uint32_t> cellAt(engine::Vector3 point) const;

  /// Weights of the corners, or of the cell centres, that surround the point. They are continuous and of second
  /// order. Beyond the last centres of a regional mesh a cell has its own value, and outside the mesh there are none.
  Stencil stencilAt(engine::Vector3 point, bool ofCorners) const;

 private:
  struct Box {
    std::array<float, 3> low{2, 2, 2};
    std::array<float, 3> high{-2, -2, -2};

    void cover(engine::Vector3 point, double margin);
    void cover(const Box& other);
    bool holds(engine::Vector3 point) const;
  };

  Box build(std::size_t node, std::span<std::uint32_t> cells);
  std::optional<std::uint32_t> search(std::size_t node, std::span<const std::uint32_t> cells,
                                      engine::Vector3 point) const;
  std::span<const std::uint32_t> cornersOf(std::uint32_t cell) const;
  /// Anticlockwise.
  std::vector<std::uint32_t> cellsAround(std::uint32_t corner) const;

  const wire::Mesh& mesh_;
  std::vector<std::uint32_t> firstCorner_;
  std::vector<std::uint32_t> firstCell_;  // Of each corner, in cellsOfCorners_.
  std::vector<std::uint32_t> cellsOfCorners_;
  // A tree of bounding boxes: node n has children 2n and 2n + 1, which halve its run of order_.
  std::vector<std::uint32_t> order_;
  std::vector<Box> boxes_;
};

}  // namespace isobar::profiler
