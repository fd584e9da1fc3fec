#pragma once

#include <optional>
#include <vector>

#include "views/field/geometry/mesh_view.h"

namespace isobar::views {

/// Orthographic, equirectangular, and stereographic.
enum class MapKind { Globe, Flat, North, South };

/// The latitude at which a polar map ends.
inline constexpr double kPolarEdge = 20;

/// Angles are in degrees.
struct Viewpoint {
  static constexpr double kLeastZoom = 0.7;
  static constexpr double kMostZoom = 2000;
  static constexpr double kMostTilt = 80;

  MapKind kind = MapKind::Globe;
  double latitude = 0;  ///< Of the middle of the view.
  double longitude = 0;
  double zoom = 1;      ///< At 1 the whole map fits.
  double tilt = 0;      ///< From straight above.
  double meridian = 0;  ///< The upright one of a polar map.

  bool isPolar() const { return kind == MapKind::North || kind == MapKind::South; }
  bool operator==(const Viewpoint&) const = default;
};

/// Where a mesh lies, if it covers only a part of the sphere.
struct Region {
  double latitude = 0;
  double longitude = 0;
  double radius = 0;  ///< Degrees of arc to its furthest corner.
  double share = 1;   ///< Of the flat map's width or height, whichever is greater.

  bool operator==(const Region&) const = default;
};
std::optional<Region> regionOf(const MeshView& mesh);

/// The first view: of the region, or of the whole map.
Viewpoint homeOf(MapKind kind, const std::optional<Region>& region);

/// A place in a view, from its top left corner.
struct Pixel {
  double x = 0;
  double y = 0;

  Pixel operator+(Pixel b) const { return {x + b.x, y + b.y}; }
  Pixel operator-(Pixel b) const { return {x - b.x, y - b.y}; }
  Pixel operator*(double s) const { return {s * x, s * y}; }
  double length() const { return std::sqrt(x * x + y * y); }
};

/// The unit sphere as a view of some size shows it. render/projection.glsl does the same on the graphics card.
class Projection {
 public:
  /// `lift` is the height, in radii, of what stands on the ground. The viewpoint is kept within its limits.
  Projection(const Viewpoint& viewpoint, double width, double height, double lift = 0);

  const Viewpoint& viewpoint() const { return view_; }
  double width() const { return width_; }
  double height() const { return height_; }
  double lift() const { return lift_; }
  /// Pixels to a unit of the map, which is a radian in the middle of the globe.
  double scale() const { return scale_; }
  /// Pixels to a degree of latitude in the middle of the view, were it not tilted.
  double pixelsPerDegree() const;
  /// The map's right, top and front, and where the middle of the view lies on it.
  const std::array<Vector3, 3>& axes() const { return axes_; }
  Vector3 origin() const { return origin_; }

  /// Nothing for a point that the map does not show. It may lie outside the view.
  std::optional<Pixel> pixelOf(Vector3 point) const;
  std::optional<Vector3> pointAt(Pixel pixel) const;
  /// The pixels moved for each radian from a point along a unit tangent.
  Pixel along(Vector3 point, Vector3 tangent) const;
  /// Falls to 0 at the edge of the globe; 1 on the other maps.
  double facing(Vector3 point) const;
  /// The edge of the map, as a closed line.
  std::vector<Pixel> outline() const;

  Viewpoint dragged(Pixel by) const;
  /// What lies under `about` stays there, as far as it can.
  Viewpoint zoomed(double factor, Pixel about) const;

  bool operator==(const Projection& b) const {
    return view_ == b.view_ && width_ == b.width_ && height_ == b.height_ && lift_ == b.lift_;
  }

 private:
  Vector3 onMap(Vector3 point) const;
  Vector3 offPolarMap(double x, double y) const;
  Pixel tilted(Vector3 onMap) const;
  Pixel inView(Vector3 onMap) const { return Pixel{width_ / 2, height_ / 2} + tilted(onMap - origin_); }
  Vector3 eye() const { return cosTilt_ * axes_[2] - sinTilt_ * axes_[1]; }
  Projection from(const Viewpoint& viewpoint) const { return {viewpoint, width_, height_, lift_}; }

  Viewpoint view_;
  double width_;
  double height_;
  double lift_;
  double scale_;
  double cosTilt_;
  double sinTilt_;
  std::array<Vector3, 3> axes_;
  Vector3 origin_;
};

}  // namespace isobar::views
