#include "views/field/geometry/projection.h"

#include <algorithm>

namespace isobar::views {
namespace {

using engine::kDegree;
using std::numbers::pi;

constexpr double kMargin = 1.05;
/// A polar map is scaled so that its edge is the unit circle.
const double kPolarRadius = std::tan((90 - kPolarEdge) / 2 * kDegree);

}  // namespace

std::optional<Region> regionOf(const MeshView& mesh) {
  Vector3 sum;
  for (std::uint32_t cell = 0; cell < mesh.cellCount(); ++cell) sum += mesh.centre(cell);
  if (!(norm(sum) > 0.5 * mesh.cellCount())) return std::nullopt;
  const Vector3 middle = normalized(sum);
  double furthest = 0;
  for (const std::uint32_t corner : mesh.cellCorners) furthest = std::max(furthest, norm(mesh.corner(corner) - middle));
  if (furthest > std::numbers::sqrt2) return std::nullopt;
  Region region{latitudeOf(middle), longitudeOf(middle), std::max(2 * std::asin(furthest / 2) / kDegree, 1e-3), 1e-5};
  for (std::uint32_t corner = 0; corner < mesh.cornerCount(); ++corner) {
    const Vector3 point = mesh.corner(corner);
    region.share = std::max({region.share, std::abs(latitudeOf(point) - region.latitude) / 90,
                             std::abs(std::remainder(longitudeOf(point) - region.longitude, 360)) / 180});
  }
  return region;
}

Viewpoint homeOf(MapKind kind, const std::optional<Region>& region) {
  if (kind == MapKind::North || kind == MapKind::South)
    return {
        .kind = kind, .latitude = kind == MapKind::North ? 90.0 : -90.0, .meridian = region ? region->longitude : 0};
  // The flat map is cut in the Atlantic, so that no continent and no northern storm track is.
  if (!region) return kind == MapKind::Flat ? Viewpoint{kind, 0, 150} : Viewpoint{kind, 42, 105};
  const double zoom =
      kind == MapKind::Globe ? 1 / std::sin(region->radius * kDegree) : std::max(1.0, 0.95 / region->share);
  return {kind, region->latitude, region->longitude, zoom};
}

Projection::Projection(const Viewpoint& viewpoint, double width, double height, double lift)
    : view_(viewpoint), width_(width), height_(height), lift_(lift) {
  view_.zoom = std::clamp(view_.zoom, Viewpoint::kLeastZoom, Viewpoint::kMostZoom);
  view_.tilt = std::clamp(view_.tilt, 0.0, Viewpoint::kMostTilt);
  view_.latitude = std::clamp(view_.latitude, -90.0, 90.0);
  view_.longitude = std::remainder(view_.longitude, 360);
  view_.meridian = std::remainder(view_.meridian, 360);
  cosTilt_ = std::cos(view_.tilt * kDegree);
  sinTilt_ = std::sin(view_.tilt * kDegree);
  scale_ = view_.zoom * std::min(width, height) / (2 * (kMargin + (view_.kind == MapKind::Globe ? lift : 0)));

  if (view_.isPolar()) {
    const double north = view_.kind == MapKind::North ? 1 : -1;
    axes_ = {engine::pointAt(0, view_.meridian + 90), -north * engine::pointAt(0, view_.meridian), {0, 0, north}};
    const double furthest = 2 * std::atan(kPolarRadius * std::max(0.0, 1 - 1 / view_.zoom)) / kDegree;
    view_.latitude = north * std::max(north * view_.latitude, 90 - furthest);
    origin_ = onMap(engine::pointAt(view_.latitude, view_.longitude));
    return;
  }
  if (view_.kind == MapKind::Flat) {
    scale_ = view_.zoom * std::min(width / 2, height) / (1.03 * pi);
    const double furthest = std::max(0.0, 90 - 0.97 * cosTilt_ * cosTilt_ * height / (2 * scale_ * kDegree));
    view_.latitude = std::clamp(view_.latitude, -furthest, furthest);
    origin_ = {0, view_.latitude * kDegree, 0};
  } else {
    // The whole globe tilts about its centre, and so stays in view; a close view tilts about the ground.
    origin_ = {0, 0, std::clamp(view_.zoom - 1, 0.0, 1.0)};
  }
  axes_ = {engine::pointAt(0, view_.longitude + 90), engine::pointAt(view_.latitude + 90, view_.longitude),
           engine::pointAt(view_.latitude, view_.longitude)};
}

Vector3 Projection::onMap(Vector3 point) const {
  if (view_.kind == MapKind::Flat)
    return kDegree * Vector3{std::remainder(longitudeOf(point) - view_.longitude, 360), latitudeOf(point), 0};
  const Vector3 local{dot(point, axes_[0]), dot(point, axes_[1]), dot(point, axes_[2])};
  return view_.isPolar() ? 1 / (kPolarRadius * (1 + local.z)) * Vector3{local.x, local.y, 0} : local;
}

Vector3 Projection::offPolarMap(double x, double y) const {
  x *= kPolarRadius;
  y *= kPolarRadius;
  return normalized(2 * x * axes_[0] + 2 * y * axes_[1] + (1 - x * x - y * y) * axes_[2]);
}

Pixel Projection::tilted(Vector3 onMap) const {
  return Pixel{onMap.x, -onMap.y * cosTilt_ - onMap.z * sinTilt_} * scale_;
}

double Projection::pixelsPerDegree() const {
  return scale_ * kDegree / (view_.isPolar() ? kPolarRadius * (1 + std::abs(std::sin(view_.latitude * kDegree))) : 1);
}

double Projection::facing(Vector3 point) const { return view_.kind == MapKind::Globe ? dot(point, eye()) : 1; }

std::optional<Pixel> Projection::pixelOf(Vector3 point) const {
  if (facing(point) < 0 || (view_.isPolar() && dot(point, axes_[2]) < std::sin(kPolarEdge * kDegree) - 1e-9))
    return std::nullopt;
  return inView(onMap(point));
}

std::optional<Vector3> Projection::pointAt(Pixel pixel) const {
  const double x = (pixel.x - width_ / 2) / scale_ + origin_.x;
  const double rise = (height_ / 2 - pixel.y) / scale_;
  if (view_.kind == MapKind::Globe) {
    const double y = rise + origin_.z * sinTilt_;
    if (x * x + y * y > 1) return std::nullopt;
    return x * axes_[0] + y * cross(eye(), axes_[0]) + std::sqrt(1 - x * x - y * y) * eye();
  }
  const double y = rise / cosTilt_ + origin_.y;
  if (view_.isPolar() ? x * x + y * y > 1 : std::abs(x) > pi || std::abs(y) > pi / 2) return std::nullopt;
  return view_.isPolar() ? offPolarMap(x, y) : engine::pointAt(y / kDegree, view_.longitude + x / kDegree);
}

Pixel Projection::along(Vector3 point, Vector3 tangent) const {
  constexpr double kStep = 1e-7;
  Vector3 moved = onMap(point + kStep * tangent) - onMap(point);
  moved.x = std::remainder(moved.x, 2 * pi);
  return tilted(moved) * (1 / kStep);
}

std::vector<Pixel> Projection::outline() const {
  std::vector<Pixel> line;
  if (view_.kind == MapKind::Flat) {
    for (const auto& [x, y] : {std::pair{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}})
      line.push_back(inView({x * pi, y * pi / 2, 0}));
    return line;
  }
  const int sides = static_cast<int>(8 * std::sqrt(scale_)) + 8;
  for (int side = 0; side <= sides; ++side) {
    const double x = std::cos(2 * pi * side / sides);
    const double y = std::sin(2 * pi * side / sides);
    line.push_back(inView(view_.isPolar() ? Vector3{x, y, 0} : Vector3{x, y * cosTilt_, y * sinTilt_}));
  }
  return line;
}

Viewpoint Projection::dragged(Pixel by) const {
  const double right = by.x / scale_;
  const double down = by.y / (scale_ * cosTilt_);
  Viewpoint moved = view_;
  if (!view_.isPolar()) {
    const double parallel = std::max(std::cos(view_.latitude * kDegree), 0.5 / view_.zoom);
    moved.longitude -= right / kDegree / (view_.kind == MapKind::Globe ? parallel : 1);
    moved.latitude += down / kDegree;
  } else if (view_.zoom > 1.01) {
    const Vector3 middle = offPolarMap(origin_.x - right, origin_.y + down);
    moved.latitude = latitudeOf(middle);
    moved.longitude = longitudeOf(middle);
  } else {
    moved.meridian -= 1.5 * right / kDegree;  // The whole map is in view, so a drag turns it.
  }
  return from(moved).view_;
}

Viewpoint Projection::zoomed(double factor, Pixel about) const {
  Viewpoint closer = view_;
  closer.zoom *= factor;
  Projection next = from(closer);
  const std::optional<Vector3> held = pointAt(about);
  for (int pass = 0; pass < 4 && held && facing(*held) > 0.4 && next.view_.zoom > 1.01; ++pass) {
    if (const std::optional<Pixel> now = next.pixelOf(*held)) next = from(next.dragged(about - *now));
  }
  return next.view_;
}

}  // namespace isobar::views
