#pragma once

#include "engine/mesh/mesh.h"
#include "engine/mesh/polygons.h"
#include "profiler/session/describe.h"

namespace isobar::tests {

inline wire::Mesh hexagons(int nxp) { return profiler::describe(engine::polygonsOf(engine::icosahedralMesh(nxp))); }

/// Cells of `size` degrees from a south-west corner.
inline wire::Mesh rectangles(double south, double west, int rows, int columns, double size) {
  wire::Mesh mesh;
  const auto add = [&](auto& points, double row, double column) {
    const engine::Vector3 point = engine::pointAt(south + row * size, west + column * size);
    for (const double coordinate : {point.x, point.y, point.z}) points.Add(static_cast<float>(coordinate));
  };
  const int across = columns * size == 360 ? columns : columns + 1;
  for (int i = 0; i < (rows + 1) * across; ++i) add(*mesh.mutable_corners(), std::div(i, across).quot, i % across);
  for (int i = 0; i < rows * columns; ++i) {
    const auto [row, column] = std::div(i, columns);
    add(*mesh.mutable_centres(), row + 0.5, column + 0.5);
    mesh.add_cell_sides(4);
    for (const auto& [up, right] : {std::pair{0, 0}, {0, 1}, {1, 1}, {1, 0}})
      mesh.add_cell_corners((row + up) * across + (column + right) % across);
  }
  return mesh;
}

/// Each cell of a mesh cut into triangles about its first corner.
inline wire::Mesh triangles(const wire::Mesh& polygons) {
  wire::Mesh mesh;
  *mesh.mutable_corners() = polygons.corners();
  for (int cell = 0, first = 0; cell < polygons.cell_sides_size();
       first += static_cast<int>(polygons.cell_sides(cell++))) {
    for (int side = 1; side + 1 < static_cast<int>(polygons.cell_sides(cell)); ++side) {
      engine::Vector3 sum;
      for (const int entry : {first, first + side, first + side + 1}) {
        const float* xyz = polygons.corners().data() + 3 * polygons.cell_corners(entry);
        sum += {xyz[0], xyz[1], xyz[2]};
        mesh.add_cell_corners(polygons.cell_corners(entry));
      }
      for (const double coordinate : {sum.x, sum.y, sum.z})
        mesh.add_centres(static_cast<float>(coordinate / norm(sum)));
      mesh.add_cell_sides(3);
    }
  }
  return mesh;
}

}  // namespace isobar::tests
