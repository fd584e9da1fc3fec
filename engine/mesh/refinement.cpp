#include "engine/mesh/refinement.h"

#include <algorithm>
#include <string>

#include "engine/core/error.h"
#include "engine/mesh/grading.h"

namespace isobar::engine {
namespace {

// The spacing grows by this part of itself with each row, so a halving takes six rows.
constexpr double kGrowth = 0.12;
// An edge is split where the spacing wanted is under this many times its halves' length. The cells too many on one
// side of that line then make up for those too few on the other, and grading has only to move them.
constexpr double kSplitBelow = 1.4;
// Grading is a search, which could be left with a fault. A slightly steeper slope gives it a fresh start.
constexpr int kAttempts = 8;
constexpr double kGrowthStep = 0.005;
// The estimate allows for the base mesh's uneven density, and for the whole rows of a small region.
constexpr double kSpareShare = 1.1;
constexpr int kSpareCells = 40;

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

/// Splits each edge whose ends both want a spacing under `limit`. A triangle becomes four, or two on the border.
Triangulation halved(const Triangulation& coarse, const Spacing& spacing, double limit) {
  const RingMesh mesh(coarse);
  std::vector<bool> isFine(mesh.size());
  for (int vertex = 0; vertex < mesh.size(); ++vertex) isFine[vertex] = spacing.at(mesh.position(vertex)) < limit;

  Triangulation fine{.vertices = coarse.vertices};
  std::vector<std::array<int, Ring::kCapacity>> middles(mesh.size());  // By the lower end and its ring; 0 for none.
  const auto middle = [&](int a, int b) {
    int& vertex = middles[std::min(a, b)][mesh.ring(std::min(a, b)).placeOf(std::max(a, b))];
    if (vertex == 0) {
      vertex = static_cast<int>(fine.vertices.size());
      fine.vertices.push_back(normalized(mesh.position(a) + mesh.position(b)));
    }
    return vertex;
  };
  for (auto triangle : coarse.triangles) {
    if (std::ranges::count_if(triangle, [&](int vertex) { return isFine[vertex]; }) < 2) {
      fine.triangles.push_back(triangle);
      continue;
    }
    while (!isFine[triangle[0]] || !isFine[triangle[1]]) triangle = {triangle[1], triangle[2], triangle[0]};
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

/// Fine in the regions, with an abrupt step for each halving on the slopes around them.
Triangulation stepped(int nxp, const Spacing& spacing) {
  Triangulation triangulation = icosahedralTriangulation(nxp);
  for (int halvings = 1; halvings <= spacing.mostHalvings(); ++halvings) {
    triangulation = halved(triangulation, spacing, kSplitBelow * spacing.after(halvings));
  }
  orderForLocality(triangulation);
  return triangulation;
}

Triangulation refinedTriangulation(int nxp, std::span<const RefinedRegion> regions) {
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Spacing spacing(nxp, regions, kGrowth + attempt * kGrowthStep);
    RingMesh mesh(stepped(nxp, spacing));
    if (grade(mesh, spacing)) return mesh.triangulation();
  }
  throw RunError("No well-shaped mesh was found for these refined regions; move or resize one a little.");
}

}  // namespace

Mesh refinedMesh(int nxp, std::span<const RefinedRegion> regions) {
  if (regions.empty()) return icosahedralMesh(nxp);
  check(regions);
  return orderedMesh(refinedTriangulation(nxp, regions));
}

MeshCounts refinedCounts(int nxp, std::span<const RefinedRegion> regions) {
  check(regions);
  const auto extra =
      std::llround(kSpareShare * Spacing(nxp, regions, kGrowth).extraCells()) + kSpareCells * std::ssize(regions);
  const MeshCounts base = icosahedralCounts(nxp);
  return {base.cells + extra, base.edges + 3 * extra, base.corners + 2 * extra};
}

}  // namespace isobar::engine
