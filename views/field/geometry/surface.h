#pragma once

#include <vector>

#include "views/field/geometry/mesh_view.h"

namespace isobar::views {

/// A value that may be partly missing. Both parts are interpolated, and where `cover` falls below a half there is no
/// value; so a missing cell leaves a hole of about its own size, and does not colour its neighbours.
struct Covered {
  float weighted = 0;  ///< The value times `cover`.
  float cover = 0;

  static Covered of(float value) { return std::isfinite(value) ? Covered{value, 1} : Covered{}; }
  float value() const { return cover >= 0.5F ? weighted / cover : NAN; }
};

/// Triangles that draw a field on every kind of map. They are made once for a mesh; a frame is then a value for each
/// node. The first nodes are the field's own values, and each later one is the mean of some earlier ones.
///
/// No triangle is large enough to leave the sphere visibly, none holds a pole, and longitudes run on through the
/// date line within each, up to 2 pi.
struct Surface {
  struct Vertex {
    Point point;
    float longitude = 0;  ///< Radians.
    std::uint32_t node = 0;
  };
  using Triangle = std::array<std::uint32_t, 3>;

  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;  ///< Anticlockwise from outside.
  std::uint32_t sources = 0;
  std::vector<std::uint32_t> meanStarts{0};  ///< Into `meanParts`, for each node after the sources.
  std::vector<std::uint32_t> meanParts;
  bool isClosed = false;  ///< It is known to cover the sphere.

  std::uint32_t nodes() const { return sources + meanStarts.size() - 1; }
  std::span<const std::uint32_t> partsOf(std::uint32_t node) const {
    const std::uint32_t first = meanStarts[node - sources];
    return std::span(meanParts).subspan(first, meanStarts[node - sources + 1] - first);
  }
  /// Fills `nodeValues` from one value a source.
  void spread(std::span<const float> values, std::vector<Covered>& nodeValues) const;
};

enum class Shading {
  FlatCells,       ///< Each cell has its own value throughout.
  BetweenCells,    ///< Linear between the cells' centres.
  BetweenCorners,  ///< Linear between the corners, which hold the values.
};

Surface makeSurface(const MeshView& mesh, Shading shading);

/// The whole sphere, with one source.
Surface makeSphere();

/// How brightly a low sun in the north-west lights each source of a smooth surface, from -1 to 1. Slopes are taken
/// relative to the steeper ones present, so that low hills show as well as mountains.
std::vector<float> reliefOf(const Surface& surface, std::span<const float> heights);

/// Whether the arc between two points strays visibly from a straight line on some map, and so needs halving.
bool isBent(Vector3 a, Vector3 b);

}  // namespace isobar::views
