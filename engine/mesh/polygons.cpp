#include "engine/mesh/polygons.h"

#include <span>

#include "engine/mesh/mesh.h"

namespace isobar::engine {

Polygons polygonsOf(const Mesh& mesh) {
  const auto append = [](std::vector<double>& to, Vector3 point) { to.insert(to.end(), {point.x, point.y, point.z}); };
  Polygons polygons;
  for (const MeshCorner& corner : mesh.corners) append(polygons.corners, corner.position);
  for (const MeshCell& cell : std::span(mesh.cells).first(mesh.owned.cells)) {
    append(polygons.centres, cell.centre);
    polygons.cellSides.push_back(cell.sides);
    polygons.cellCorners.insert(polygons.cellCorners.end(), cell.corners.begin(), cell.corners.begin() + cell.sides);
  }
  return polygons;
}

}  // namespace isobar::engine
