#pragma once

#include <cmath>
#include <numbers>

namespace isobar::engine {

/// Earth-Cartesian: z points to the north pole and x to longitude 0.
struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  Vector3 operator+(Vector3 b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vector3 operator-(Vector3 b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vector3& operator+=(Vector3 b) { return *this = *this + b; }
  Vector3& operator-=(Vector3 b) { return *this = *this - b; }
};

inline Vector3 operator*(double s, Vector3 a) { return {s * a.x, s * a.y, s * a.z}; }
inline double dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double norm(Vector3 a) { return std::sqrt(dot(a, a)); }
inline Vector3 normalized(Vector3 a) { return (1 / norm(a)) * a; }
inline Vector3 cross(Vector3 a, Vector3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline constexpr double kDegree = std::numbers::pi / 180;

// Points of the unit sphere. Angles are in degrees.

inline Vector3 pointAt(double latitude, double longitude) {
  const double c = std::cos(latitude * kDegree);
  return {c * std::cos(longitude * kDegree), c * std::sin(longitude * kDegree), std::sin(latitude * kDegree)};
}
inline double latitudeOf(Vector3 point) { return std::atan2(point.z, std::hypot(point.x, point.y)) / kDegree; }
inline double longitudeOf(Vector3 point) { return std::atan2(point.y, point.x) / kDegree; }
inline double angleBetween(Vector3 a, Vector3 b) { return std::atan2(norm(cross(a, b)), dot(a, b)) / kDegree; }

/// At a pole, the limit along longitude 0.
inline Vector3 eastAt(Vector3 point) {
  return point.x == 0 && point.y == 0 ? Vector3{0, 1, 0} : normalized({-point.y, point.x, 0});
}
inline Vector3 northAt(Vector3 point) { return cross(point, eastAt(point)); }

}  // namespace isobar::engine
