#include "engine/mesh/spring_face.h"

#include <algorithm>

namespace isobar::engine {
namespace {

// Springs longer than the edges even out the cells. OLAM's 1.25 is just past the point where the mesh buckles, and
// the wrinkles cost the operators a quarter of an order; 1.2 is not.
constexpr double kCompression = 1.2;
// A finer mesh than this inherits a shape that has converged, and is only smoothed.
constexpr int kFinestRelaxed = 66;
constexpr int kRelaxingSweeps = 300;
constexpr int kSmoothingSweeps = 10;
constexpr double kStiffness = 0.07;   // How far an end moves in a sweep, for each unit that its spring is short.
constexpr double kFaceInertia = 0.9;  // The part of its last move that a point repeats, which speeds convergence.

/// Twice the cosine of the angle at `apex`.
double twiceCosine(Vector3 apex, Vector3 a, Vector3 b) {
  const Vector3 u = a - apex;
  const Vector3 v = b - apex;
  return 2 * dot(u, v) / std::sqrt(dot(u, u) * dot(v, v));
}

}  // namespace

SpringFace::SpringFace(const std::array<Vector3, 3>& corners, int nxp) : corners_(corners), nxp_(nxp) {
  if (nxp == 1) {
    points_ = {corners[0], corners[2], corners[1]};
    return;
  }
  const SpringFace coarse(corners, (nxp + 1) / 2);
  const double scale = static_cast<double>(coarse.nxp_) / nxp;
  for (int i = 0; i <= nxp; ++i) {
    for (int j = 0; i + j <= nxp; ++j) points_.push_back(coarse.interpolate(i * scale, j * scale));
  }
  relax(nxp <= kFinestRelaxed ? kRelaxingSweeps : kSmoothingSweeps);
}

Vector3 SpringFace::interpolate(double i, double j) const {
  const int i0 = std::min(static_cast<int>(i), nxp_ - 1);
  const int j0 = std::min(static_cast<int>(j), nxp_ - 1 - i0);
  const double a = i - i0;
  const double b = j - j0;
  if (a + b <= 1 || i0 + j0 + 2 > nxp_) {
    return normalized((1 - a - b) * at(i0, j0) + a * at(i0 + 1, j0) + b * at(i0, j0 + 1));
  }
  return normalized((a + b - 1) * at(i0 + 1, j0 + 1) + (1 - b) * at(i0 + 1, j0) + (1 - a) * at(i0, j0 + 1));
}

std::vector<SpringFace::Spring> SpringFace::springs() const {
  // Every spring is a side of one upward triangle. On the face's border, the triangle beyond is its mirror image.
  std::vector<Spring> all;
  for (int i = 0; i < nxp_; ++i) {
    for (int j = 0; i + j < nxp_; ++j) {
      const int a = index(i, j);
      const int b = index(i + 1, j);
      const int c = index(i, j + 1);
      all.push_back({a, b, c, j > 0 ? index(i + 1, j - 1) : c});
      all.push_back({a, c, b, i > 0 ? index(i - 1, j + 1) : b});
      all.push_back({b, c, a, i + j + 1 < nxp_ ? index(i + 1, j + 1) : a});
    }
  }
  return all;
}

void SpringFace::relax(int sweeps) {
  const std::vector<Spring> all = springs();
  const double naturalLength = kCompression * 2 * std::numbers::pi / (5 * nxp_);
  std::vector<Vector3> moves(points_.size());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const Spring& spring : all) {
      const Vector3 from = points_[spring.from];
      const Vector3 to = points_[spring.to];
      // A spring between two flat triangles shortens, which keeps the compressed mesh from buckling.
      const double shape = twiceCosine(points_[spring.left], from, to) + twiceCosine(points_[spring.right], from, to);
      const double rest = naturalLength / 1.2 * std::clamp(shape, 0.15, 1.2);
      const double share = spring.left == spring.right ? 0.5 : 1;  // A border spring is half the next face's.
      const Vector3 push = share * kStiffness * (rest / norm(to - from) - 1) * (to - from);
      moves[spring.from] -= push;
      moves[spring.to] += push;
    }
    std::swap(points_, moves);  // `moves` now holds where each point was.
    for (std::size_t point = 0; point < points_.size(); ++point) points_[point] += moves[point];
    holdSidesOnMirrors();
    for (std::size_t point = 0; point < points_.size(); ++point) {
      points_[point] = normalized(points_[point]);
      moves[point] = kFaceInertia * (points_[point] - moves[point]);
    }
  }
}

void SpringFace::holdSidesOnMirrors() {
  const auto hold = [&](int i, int j, int cornerA, int cornerB) {
    const Vector3 mirror = normalized(cross(corners_[cornerA], corners_[cornerB]));
    points_[index(i, j)] -= dot(at(i, j), mirror) * mirror;
  };
  for (int step = 1; step < nxp_; ++step) {
    hold(step, 0, 0, 1);
    hold(0, step, 0, 2);
    hold(step, nxp_ - step, 1, 2);
  }
  points_[index(0, 0)] = corners_[0];
  points_[index(nxp_, 0)] = corners_[1];
  points_[index(0, nxp_)] = corners_[2];
}

}  // namespace isobar::engine
