#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/mesh/vector3.h"

namespace isobar::views {

using engine::Vector3;

/// A point as the graphics card holds it.
using Point = std::array<float, 3>;

inline Point narrowed(Vector3 v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }
inline Vector3 widened(const Point& p) { return {p[0], p[1], p[2]}; }

/// The tables of a wire::Mesh, which must outlive it.
struct MeshView {
  std::span<const float> centres;
  std::span<const float> corners;
  std::span<const std::uint32_t> cellSides;
  std::span<const std::uint32_t> cellCorners;

  template <class Mesh>
  static MeshView of(const Mesh& mesh) {
    const auto all = [](const auto& list) { return std::span(list.data(), list.size()); };
    return {all(mesh.centres()), all(mesh.corners()), all(mesh.cell_sides()), all(mesh.cell_corners())};
  }

  std::uint32_t cellCount() const { return cellSides.size(); }
  std::uint32_t cornerCount() const { return corners.size() / 3; }
  Vector3 centre(std::size_t cell) const { return at(centres, cell); }
  Vector3 corner(std::size_t index) const { return at(corners, index); }
  /// Where a field's value number `index` lies.
  Vector3 source(std::size_t index, bool isOnCorners) const { return at(isOnCorners ? corners : centres, index); }

  /// Calls `visit(cell, corners)` for each cell in turn.
  template <class Visit>
  void forEachCell(Visit visit) const {
    std::size_t first = 0;
    for (std::uint32_t cell = 0; cell < cellCount(); first += cellSides[cell++])
      visit(cell, cellCorners.subspan(first, cellSides[cell]));
  }

  /// Calls `visit(cell, from, to)` for each side of each cell, anticlockwise. A repeated corner makes no side.
  template <class Visit>
  void forEachSide(Visit visit) const {
    forEachCell([&](std::uint32_t cell, std::span<const std::uint32_t> ring) {
      for (std::size_t side = 0; side < ring.size(); ++side) {
        const std::uint32_t next = ring[side + 1 < ring.size() ? side + 1 : 0];
        if (ring[side] != next) visit(cell, ring[side], next);
      }
    });
  }

 private:
  static Vector3 at(std::span<const float> xyz, std::size_t i) { return {xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}; }
};

}  // namespace isobar::views
