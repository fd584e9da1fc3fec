#include "engine/mesh/mesh.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace isobar::engine {
namespace {

RunError badMeshAt(Vector3 point, const std::string& fault) {
  return RunError("The mesh has " + fault + " at " + placeText(latitudeOf(point), longitudeOf(point)) + ".");
}

int sideFacing(const MeshCell& cell, int neighbour) {
  return static_cast<int>(std::find(cell.neighbours.begin(), cell.neighbours.begin() + cell.sides, neighbour)
                          - cell.neighbours.begin());
}

/// Fills each cell's ring of neighbours.
void linkCells(const Triangulation& triangulation, Mesh& mesh) {
  // Each triangle says, for each of its vertices, which neighbour follows which. `edges` holds the follower for now.
  for (const auto& triangle : triangulation.triangles) {
    for (int k = 0; k < 3; ++k) {
      MeshCell& cell = mesh.cells[triangle[k]];
      if (cell.sides == kMaxSides) throw badMeshAt(cell.centre, "a cell of more than seven sides");
      cell.neighbours[cell.sides] = triangle[(k + 1) % 3];
      cell.edges[cell.sides++] = triangle[(k + 2) % 3];
    }
  }
  for (MeshCell& cell : mesh.cells) {
    const MeshCell pairs = cell;
    for (int side = 1; side < cell.sides; ++side) {
      const int pair = sideFacing(pairs, cell.neighbours[side - 1]);
      if (pair == cell.sides) throw badMeshAt(cell.centre, "a hole");
      cell.neighbours[side] = pairs.edges[pair];
    }
  }
}

/// Makes each edge and corner when its lowest-numbered cell is reached.
void addEdgesAndCorners(Mesh& mesh) {
  for (int index = 0; index < std::ssize(mesh.cells); ++index) {
    MeshCell& cell = mesh.cells[index];
    for (int side = 0; side < cell.sides; ++side) {
      const int first = cell.neighbours[side];
      const int second = cell.neighbours[(side + 1) % cell.sides];
      if (index > first || index > second) continue;
      const int corner = static_cast<int>(mesh.corners.size());
      mesh.corners.push_back({.cells = {index, first, second}});
      cell.corners[side] = corner;
      mesh.cells[first].corners[sideFacing(mesh.cells[first], second)] = corner;
      mesh.cells[second].corners[sideFacing(mesh.cells[second], index)] = corner;
    }
    for (int side = 0; side < cell.sides; ++side) {
      const int other = cell.neighbours[side];
      if (index > other) continue;
      cell.edges[side] = static_cast<int>(mesh.edges.size());
      mesh.cells[other].edges[sideFacing(mesh.cells[other], index)] = cell.edges[side];
      mesh.edges.push_back({.cells = {index, other},
                            .corners = {cell.corners[(side + cell.sides - 1) % cell.sides], cell.corners[side]}});
    }
  }
}

void measure(Mesh& mesh) {
  for (MeshCorner& corner : mesh.corners) {
    const auto centre = [&](int k) { return mesh.cells[corner.cells[k]].centre; };
    const Vector3 twiceArea = cross(centre(1) - centre(0), centre(2) - centre(0));
    corner.position = normalized(twiceArea);
    corner.area = norm(twiceArea) / 2;
    for (int k = 0; k < 3; ++k) {
      const MeshCell& cell = mesh.cells[corner.cells[k]];
      corner.edges[k] = cell.edges[sideFacing(cell, corner.cells[(k + 1) % 3])];
    }
  }
  for (MeshEdge& edge : mesh.edges) {
    const Vector3 from = mesh.cells[edge.cells[0]].centre;
    const Vector3 to = mesh.cells[edge.cells[1]].centre;
    const Vector3 right = mesh.corners[edge.corners[0]].position;
    const Vector3 left = mesh.corners[edge.corners[1]].position;
    edge.middle = normalized(right + left);
    edge.normal = normalized(to - from);
    edge.length = norm(left - right);
    edge.distance = norm(to - from);
    const Vector3 leftwards = cross(from, to);
    if (dot(left, leftwards) <= 0 || dot(right, leftwards) >= 0) {
      throw badMeshAt(edge.middle, "an edge that does not cross its dual");
    }
    for (const int cell : edge.cells) mesh.cells[cell].area += edge.length * edge.distance / 4;
  }
}

}  // namespace

double Mesh::shortestDistance() const { return std::ranges::min_element(edges, {}, &MeshEdge::distance)->distance; }

Mesh voronoiMesh(const Triangulation& triangulation) {
  Mesh mesh;
  mesh.cells.reserve(triangulation.vertices.size());
  mesh.edges.reserve(triangulation.triangles.size() * 3 / 2);
  mesh.corners.reserve(triangulation.triangles.size());
  for (const Vector3& vertex : triangulation.vertices) mesh.cells.push_back({.centre = vertex});
  linkCells(triangulation, mesh);
  addEdgesAndCorners(mesh);
  measure(mesh);
  mesh.whole = mesh.owned = mesh.counts();
  return mesh;
}

Mesh orderedMesh(Triangulation triangulation) {
  std::vector<int> builtAs = orderForLocality(triangulation);
  Mesh mesh = voronoiMesh(triangulation);
  mesh.builtAs = std::move(builtAs);
  return mesh;
}

Mesh icosahedralMesh(int nxp) { return orderedMesh(icosahedralTriangulation(nxp)); }

}  // namespace isobar::engine
