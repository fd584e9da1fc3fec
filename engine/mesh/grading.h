#pragma once

#include "engine/mesh/ring_mesh.h"
#include "engine/mesh/spacing.h"

namespace isobar::engine {

/// Reworks the mesh where the spacing varies, and for a few rows on each side, until its steps in size are a smooth
/// slope. Returns whether every vertex there now has five to seven neighbours and only well-shaped triangles.
bool grade(RingMesh& mesh, const Spacing& spacing);

}  // namespace isobar::engine
