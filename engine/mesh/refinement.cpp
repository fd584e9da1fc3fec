#include "engine/mesh/refinement.h"

#include <algorithm>
#include <string>

#include "engine/core/error.h"
#include "engine/mesh/grading.h"

namespace isobar::engine {
namespace {

constexpr double kGrowth = 0.15;
constexpr double kSplitBelow = 1.4;

void check(std::span<const RefinedRegion> regions) {
  for (const RefinedRegion& region : regions) {
    if (!std::isnormal(norm(region.centre))) throw InputError("A refined region's centre is not a place on the globe.");
    if (!(region.radius >= 0)) throw InputError("A refined region's radius must be zero or more.");
    if (region.halvings < 1 || region.halvings > kMaxHalvings) {
      throw InputError("A refined region takes 1 to " + std::to_string(kMaxHalvings) + " halvings, not "
                       + std::to_string(region.halvings) + ".");
    }
  }
}

/// Halfway to a neighbour on a parabola fitted to the vertex's ring: the modified butterfly rule of Zorin, Schroeder
/// and Sweldens. The straight midpoint would leave a crease in the fine mesh along every coarse edge.
Vector3 halfwayTo(const RingMesh& mesh, int vertex, int neighbour) {
  static const auto weights = [] {
    std::array<std::array<double, Ring::kCapacity>, Ring::kCapacity + 1> table{};
    for (int count = 1; count <= Ring::kCapacity; ++count) {
      for (int step = 0; step < count; ++step) {
        const double angle = 360 * kDegree * step / count;
        table[count][step] = (0.25 + std::cos(angle) + 0.5 * std::cos(2 * angle)) / count;
      }
    }
    return table;
  }();
  const Ring& ring = mesh.ring(vertex);
  const int first = ring.placeOf(neighbour);
  Vector3 point = 0.75 * mesh.position(vertex);
  for (int step = 0; step < ring.size(); ++step)
    point += weights[ring.size()][step] * mesh.position(ring[first + step]);
  return point;
}

/// Splits each edge whose ends both want a spacing under `limit`. A triangle becomes four, or two on the border.
Triangulation halved(const Triangulation& coarse, const Spacing& spacing, double limit) {
  const RingMesh mesh(coarse);
  std::vector<bool> isFine(mesh.size());
  for (int vertex = 0; vertex < mesh.size(); ++vertex) isFine[vertex] = spacing.at(mesh.position(vertex)) < limit;

  Triangulation fine{.vertices = coarse.vertices};
  std::vector<std::array<int, Ring::kCapacity>> middles(mesh.size());
  const auto middle = [&](int a, int b) {
    int& vertex = middles[std::min(a, b)][mesh.ring(std::min(a, b)).placeOf(std::max(a, b))];
    if (vertex == 0) {
      vertex = static_cast<int>(fine.vertices.size());
      fine.vertices.push_back(normalized(halfwayTo(mesh, a, b) + halfwayTo(mesh, b, a)));
    }
    return vertex;
  };
  for (auto triangle : coarse.triangles) {
    if (std::ranges::count_if(triangle, [&](int vertex) { return isFine[vertex]; }) < 2) {
      fine.triangles.push_back(triangle);
      continue;
    }
    while (!isFine[triangle[0]] || !isFine[triangle[1]]) std::ranges::rotate(triangle, triangle.begin() + 1);
    const auto [a, b, c] = triangle;
    const int ab = middle(a, b);
    if (isFine[c]) {
      const int bc = middle(b, c);
      const int ca = middle(c, a);
      fine.triangles.insert(fine.triangles.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
    } else {
      fine.triangles.insert(fine.triangles.end(), {{a, ab, c}, {ab, b, c}});
    }
  }
  return fine;
}

Triangulation refinedTriangulation(int nxp, std::span<const RefinedRegion> regions) {
  const Spacing spacing(nxp, regions, kGrowth);
  Triangulation stepped = icosahedralTriangulation(nxp);
  for (int halvings = 1; halvings <= spacing.mostHalvings(); ++halvings) {
    stepped = halved(stepped, spacing, kSplitBelow * spacing.after(halvings));
  }
  orderForLocality(stepped);
  RingMesh mesh(stepped);
  grade(mesh, spacing);
  return mesh.triangulation();
}

}  // namespace

Mesh refinedMesh(int nxp, std::span<const RefinedRegion> regions) {
  if (regions.empty()) return icosahedralMesh(nxp);
  check(regions);
  Triangulation triangulation = refinedTriangulation(nxp, regions);
  orderForLocality(triangulation);
  return voronoiMesh(triangulation);
}

MeshCounts refinedCounts(int nxp, std::span<const RefinedRegion> regions) {
  check(regions);
  const auto extra = static_cast<std::int64_t>(1.15 * Spacing(nxp, regions, kGrowth).extraCells());
  const MeshCounts base = icosahedralCounts(nxp);
  return {base.cells + extra, base.edges + 3 * extra, base.corners + 2 * extra};
}

}  // namespace isobar::engine
