#include "engine/mesh/relaxation.h"

#include <algorithm>

namespace isobar::engine {
namespace {

constexpr int kNone = -1;

constexpr double kLengthWeight = 1.5;  // Of an edge's relative error in length, against an angle's error in cosine.
constexpr double kWideCosine = 0.34;   // The wall against wide angles starts at 70 degrees,
constexpr double kShortLength = 0.95;  // and that against short edges at this part of the finest spacing.
constexpr double kWallWeight = 40;
constexpr double kFoldEnergy = 1000;

constexpr double kStep = 0.35;
constexpr double kInertia = 0.5;
constexpr double kLongestMove = 0.2;  // In spacings.

/// weight * error^2, and a cubic wall where `depth`, which falls as the error rises, is positive.
struct Penalty {
  double energy, slope, wallCurvature;

  Penalty(double weight, double error, double depth) {
    const double inWall = std::max(depth, 0.0);
    energy = weight * error * error + kWallWeight * inWall * inWall * inWall;
    slope = 2 * weight * error - 3 * kWallWeight * inWall * inWall;
    wallCurvature = 6 * kWallWeight * inWall;
  }
};

}  // namespace

void Relaxation::gather(const RingMesh& mesh, std::span<const int> free) {
  for (const int vertex : vertexOfPoint_) pointOfVertex_[vertex] = kNone;
  if (std::ssize(pointOfVertex_) < mesh.size()) pointOfVertex_.resize(mesh.size(), kNone);
  vertexOfPoint_.clear();
  points_.clear();
  triangles_.clear();
  const auto pointOf = [&](int vertex) {
    if (pointOfVertex_[vertex] == kNone) {
      pointOfVertex_[vertex] = static_cast<int>(points_.size());
      vertexOfPoint_.push_back(vertex);
      points_.push_back({.position = mesh.position(vertex), .spacing = mesh.vertices[vertex].spacing});
    }
    return pointOfVertex_[vertex];
  };
  for (const int vertex : free) pointOf(vertex);
  for (int point = 0; point < std::ssize(free); ++point) {
    const Ring& ring = mesh.ring(free[point]);
    for (int place = 0; place < ring.size(); ++place) {
      const int a = pointOf(ring[place]);
      const int b = pointOf(ring[place + 1]);
      if (point < a && point < b) triangles_.push_back({point, a, b});
    }
  }
}

double Relaxation::push(const Triangle& triangle) {
  constexpr std::array kNext{1, 2, 0};
  constexpr std::array kLast{2, 0, 1};
  const std::array points{&points_[triangle[0]], &points_[triangle[1]], &points_[triangle[2]]};
  std::array<Vector3, 3> sides;  // Side k faces point k.
  std::array<double, 3> length{};
  std::array<double, 3> inverse{};
  for (int k = 0; k < 3; ++k) {
    sides[k] = points[kLast[k]]->position - points[kNext[k]]->position;
    length[k] = norm(sides[k]);
    inverse[k] = 1 / length[k];
  }

  double energy = dot(cross(sides[0], sides[1]), points[0]->position) > 0 ? 0 : kFoldEnergy;
  double stiffness = 2 * (1 + kLengthWeight);
  std::array<double, 3> tension{};  // The energy's derivative by each length.
  for (int k = 0; k < 3; ++k) {
    const int i = kNext[k];
    const int j = kLast[k];
    const double cosine = -dot(sides[i], sides[j]) * inverse[i] * inverse[j];
    const Penalty angle(1, cosine - 0.5, kWideCosine - cosine);
    tension[k] -= angle.slope * length[k] * inverse[i] * inverse[j];
    tension[i] += angle.slope * (inverse[j] - cosine * inverse[i]);
    tension[j] += angle.slope * (inverse[i] - cosine * inverse[j]);

    const double perSpacing = 2 / (points[i]->spacing + points[j]->spacing);
    const Penalty size(kLengthWeight, length[k] * perSpacing - 1,
                       (kShortLength * finestSpacing_ - length[k]) * perSpacing);
    tension[k] += size.slope * perSpacing;
    energy += angle.energy + size.energy;
    stiffness += 0.5 * (angle.wallCurvature + 0.5 * size.wallCurvature);
  }
  for (int k = 0; k < 3; ++k) {
    const Vector3 pull = tension[k] * inverse[k] * sides[k];
    points[kNext[k]]->force += pull;
    points[kLast[k]]->force -= pull;
    points[k]->stiffness += stiffness * inverse[kNext[k]] * inverse[kLast[k]];
  }
  return energy;
}

double Relaxation::relax(RingMesh& mesh, std::span<const int> free, int sweeps) {
  gather(mesh, free);
  const auto pushAll = [&] {
    double energy = 0;
    for (const Triangle& triangle : triangles_) energy += push(triangle);
    return energy;
  };
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    pushAll();
    for (Point& point : std::span(points_).first(free.size())) {
      Vector3 move = kStep / point.stiffness * point.force + kInertia * point.lastMove;
      const double longest = kLongestMove * point.spacing;
      if (dot(move, move) > longest * longest) move = longest * normalized(move);
      const Vector3 position = normalized(point.position + move);
      point = {.position = position, .spacing = point.spacing, .lastMove = position - point.position};
    }
  }
  for (std::size_t point = 0; point < free.size(); ++point)
    mesh.vertices[free[point]].position = points_[point].position;
  return pushAll();
}

}  // namespace isobar::engine
