#pragma once

#include <array>
#include <span>
#include <vector>

#include "engine/mesh/ring_mesh.h"

namespace isobar::engine {

/// Moves vertices downhill in an energy that is zero for equilateral triangles of the wanted spacing, and climbs
/// steeply as an angle nears a right angle or an edge gets shorter than the finest spacing.
class Relaxation {
 public:
  explicit Relaxation(double finestSpacing) : finestSpacing_(finestSpacing) {}

  /// Moves `free` and holds the rest. Returns the energy left in the triangles that touch `free`.
  double relax(RingMesh& mesh, std::span<const int> free, int sweeps);

 private:
  struct Point {
    Vector3 position;
    double spacing = 0;
    Vector3 force;
    double stiffness = 0;
    Vector3 lastMove;
  };
  using Triangle = std::array<int, 3>;

  void gather(const RingMesh& mesh, std::span<const int> free);
  /// Adds the triangle's forces and stiffness to its points, and returns its energy.
  double push(const Triangle& triangle);

  double finestSpacing_;
  std::vector<Point> points_;  // The free ones first.
  std::vector<Triangle> triangles_;
  std::vector<int> vertexOfPoint_;
  std::vector<int> pointOfVertex_;
};

}  // namespace isobar::engine
