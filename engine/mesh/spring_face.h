#pragma once

#include <array>
#include <vector>

#include "engine/mesh/vector3.h"

namespace isobar::engine {

/// The points of one face of the icosahedron, on the unit sphere, after spring relaxation.
///
/// The relaxed mesh has the icosahedron's symmetry, so one face, with mirrors along its sides, stands for all
/// twenty. Each size starts from the relaxed face of half the size, which leaves only short waves to remove.
class SpringFace {
 public:
  SpringFace(const std::array<Vector3, 3>& corners, int nxp);

  /// The point i steps from corner 0 towards corner 1, and j steps towards corner 2; i + j <= nxp.
  Vector3 at(int i, int j) const { return points_[index(i, j)]; }

 private:
  /// Joins `from` and `to`. `left` and `right` are the far points of the triangles beside it.
  struct Spring {
    int from, to, left, right;
  };

  int index(int i, int j) const { return i * (2 * nxp_ + 3 - i) / 2 + j; }
  Vector3 interpolate(double i, double j) const;
  std::vector<Spring> springs() const;
  void relax(int sweeps);
  void holdSidesOnMirrors();

  std::array<Vector3, 3> corners_;
  int nxp_;
  std::vector<Vector3> points_;
};

}  // namespace isobar::engine
