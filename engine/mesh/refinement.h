#pragma once

#include <span>

#include "engine/mesh/mesh.h"

namespace isobar::engine {

inline constexpr int kMaxHalvings = 3;

/// A cap of the sphere in which the mesh's spacing is halved one or more times.
struct RefinedRegion {
  Vector3 centre;
  double radius = 0;  ///< Degrees of arc. 180 or more is the whole sphere.
  int halvings = 1;   ///< 1 to kMaxHalvings.
};

/// The icosahedral mesh, made finer in each region and graded back to its own spacing outside. Where regions overlap,
/// the finest holds. With no regions it is icosahedralMesh(nxp). The result depends on the arguments alone, and time is
/// linear in the cells. Throws InputError for a region with no centre, a negative radius or halvings out of range.
Mesh refinedMesh(int nxp, std::span<const RefinedRegion> regions);

/// A little more than refinedMesh() would give, in a time that does not depend on the size. Exact with no regions.
MeshCounts refinedCounts(int nxp, std::span<const RefinedRegion> regions);

}  // namespace isobar::engine
