#pragma once

#include <array>
#include <vector>

#include "engine/mesh/vector3.h"

namespace isobar::engine {

/// Triangles that cover the unit sphere, each anticlockwise from outside. Their vertices become cell centres.
struct Triangulation {
  std::vector<Vector3> vertices;
  std::vector<std::array<int, 3>> triangles;
};

/// An icosahedron with a vertex on each pole and each edge split into `nxp` parts, relaxed by springs.
/// Time and memory are linear in the 10 nxp^2 + 2 vertices.
Triangulation icosahedralTriangulation(int nxp);

/// Renumbers vertices along a space-filling curve, so that neighbours on the sphere are mostly near in memory.
/// Returns the number that each had before.
std::vector<int> orderForLocality(Triangulation& triangulation);

}  // namespace isobar::engine
