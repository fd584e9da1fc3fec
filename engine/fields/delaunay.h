#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/mesh/vector3.h"

namespace isobar::engine::fields {

struct DelaunayTriangle {
  std::array<std::uint32_t, 3> points;
  double radius = 0;  ///< Of its empty circle, in radians: near pi on the far side of a regional set.
};

/// The Delaunay triangles of four or more distinct points of the unit sphere, which are the faces of their convex hull.
std::vector<DelaunayTriangle> sphericalDelaunay(std::span<const Vector3> points);

}  // namespace isobar::engine::fields
