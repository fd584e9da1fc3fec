#pragma once

#include <array>

#include "engine/mesh/mesh.h"

namespace isobar::engine::olam {

/// A point or vector in a cell's stereographic plane, along east and north, on the unit sphere.
struct Planar {
  double x = 0;
  double y = 0;
};

/// The weights that turn values around one cell into values at its centre, and back. All are for the unit sphere.
class CellStencil {
 public:
  CellStencil(const Mesh& mesh, int cell);

  Planar project(Vector3 point) const;

  /// Times each neighbour's difference from the centre, these sum to the area-weighted mean gradient of the
  /// triangles around the cell.
  std::array<Planar, kMaxSides> gradientWeights() const;

  /// Times each edge's normal wind, these sum to the horizontal wind: Perot's weights, with the least correction
  /// that makes them exact for a uniform wind.
  std::array<Vector3, kMaxSides> windWeights() const;

 private:
  const Mesh& mesh_;
  const MeshCell& cell_;
  Vector3 east_;
  Vector3 north_;
};

}  // namespace isobar::engine::olam
