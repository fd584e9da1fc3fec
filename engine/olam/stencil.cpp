#include "engine/olam/stencil.h"

namespace isobar::engine::olam {
namespace {

/// Solves a symmetric 3 x 3 system by Cramer's rule.
Vector3 solve(const std::array<Vector3, 3>& rows, Vector3 right) {
  const Vector3 first = cross(rows[1], rows[2]);
  return (1 / dot(rows[0], first))
         * (right.x * first + right.y * cross(rows[2], rows[0]) + right.z * cross(rows[0], rows[1]));
}

}  // namespace

CellStencil::CellStencil(const Mesh& mesh, int cell)
    : mesh_(mesh), cell_(mesh.cells[cell]), east_(eastAt(cell_.centre)), north_(cross(cell_.centre, east_)) {}

Planar CellStencil::project(Vector3 point) const {
  const double scale = 2 / (1 + dot(point, cell_.centre));
  return {scale * dot(point, east_), scale * dot(point, north_)};
}

std::array<Planar, kMaxSides> CellStencil::gradientWeights() const {
  const int sides = cell_.sides;
  std::array<Planar, kMaxSides> ring;
  for (int side = 0; side < sides; ++side) ring[side] = project(mesh_.cells[cell_.neighbours[side]].centre);
  double twiceArea = 0;
  for (int side = 0; side < sides; ++side) {
    twiceArea += ring[side].x * ring[(side + 1) % sides].y - ring[side].y * ring[(side + 1) % sides].x;
  }
  std::array<Planar, kMaxSides> weights;
  for (int side = 0; side < sides; ++side) {
    const Planar next = ring[(side + 1) % sides];
    const Planar previous = ring[(side + sides - 1) % sides];
    weights[side] = {(next.y - previous.y) / twiceArea, (previous.x - next.x) / twiceArea};
  }
  return weights;
}

std::array<Vector3, kMaxSides> CellStencil::windWeights() const {
  std::array<Vector3, kMaxSides> tangents;
  std::array<Vector3, kMaxSides> moments;  // The xx, yy and xy parts of each tangent's outer product.
  std::array<double, kMaxSides> perot{};
  std::array<Vector3, 3> normalMatrix;
  Vector3 shortfall{1, 1, 0};
  for (int side = 0; side < cell_.sides; ++side) {
    const MeshEdge& edge = mesh_.edges[cell_.edges[side]];
    tangents[side] = normalized(edge.normal - dot(edge.normal, cell_.centre) * cell_.centre);
    const double x = dot(tangents[side], east_);
    const double y = dot(tangents[side], north_);
    const Vector3 moment = moments[side] = {x * x, y * y, x * y};
    perot[side] = edge.length * edge.distance / (2 * cell_.area);
    shortfall -= perot[side] * moment;
    normalMatrix[0] += moment.x * moment;
    normalMatrix[1] += moment.y * moment;
    normalMatrix[2] += moment.z * moment;
  }

  const Vector3 multipliers = solve(normalMatrix, shortfall);
  std::array<double, kMaxSides> corrected{};
  bool isSound = true;
  for (int side = 0; side < cell_.sides; ++side) {
    corrected[side] = perot[side] + dot(multipliers, moments[side]);
    isSound = isSound && corrected[side] > 0.03 && corrected[side] < 0.7;
  }
  for (int side = 0; side < cell_.sides; ++side) tangents[side] = (isSound ? corrected : perot)[side] * tangents[side];
  return tangents;
}

}  // namespace isobar::engine::olam
