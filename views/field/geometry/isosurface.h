#pragma once

#include "views/field/geometry/surface.h"

namespace isobar::views {

/// Where a field with levels takes one value. Its heights are stretched as it is drawn, so it need not be made again.
struct Isosurface {
  /// The height of the top level as it is made, in radii.
  static constexpr float kDepth = 0.25F;

  struct Vertex {
    Point point;
    Point normal;
  };
  std::vector<Vertex> vertices;
  std::vector<Surface::Triangle> triangles;
  double lowest = 1;  ///< Heights, of which the top level's is 1.
  double highest = 0;
};

/// `volume` holds the sources of a smooth surface for each level in turn, and `heights` runs up to 1 at the top.
/// Memory grows with the isosurface, not with the volume. It has a hole wherever a value is missing.
Isosurface makeIsosurface(const Surface& surface, std::span<const float> volume, std::span<const double> heights,
                          double value);

}  // namespace isobar::views
