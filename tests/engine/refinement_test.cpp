#include "engine/mesh/refinement.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <random>

#include "engine/core/error.h"
#include "tests/support/scratch.h"

namespace isobar::engine {
namespace {

using Regions = std::vector<RefinedRegion>;

/// Between the centres of regular hexagons of this area.
double spacingOf(double area) { return std::sqrt(area / (std::numbers::sqrt3 / 2)); }
double baseSpacing(int nxp) { return spacingOf(4 * std::numbers::pi / (10 * nxp * nxp + 2)); }

int halvingsAt(Vector3 point, const Regions& regions) {
  int halvings = 0;
  for (const RefinedRegion& region : regions) {
    if (angleBetween(point, region.centre) <= region.radius) halvings = std::max(halvings, region.halvings);
  }
  return halvings;
}

bool areTheSame(const Mesh& a, const Mesh& b) {
  return std::ranges::equal(a.cells, b.cells, [](const MeshCell& x, const MeshCell& y) {
    return norm(x.centre - y.centre) == 0 && x.neighbours == y.neighbours && x.edges == y.edges;
  });
}

void expectSound(int nxp, const Regions& regions) {
  const Mesh mesh = refinedMesh(nxp, regions);
  const MeshCounts counts = mesh.counts();
  const MeshCounts estimate = refinedCounts(nxp, regions);
  EXPECT_EQ(counts.cells - counts.edges + counts.corners, 2);
  EXPECT_GE(estimate.cells, counts.cells);
  EXPECT_GE(estimate.edges, counts.edges);
  EXPECT_GE(estimate.corners, counts.corners);
  EXPECT_LT(estimate.cells, 1.2 * counts.cells + 50 * regions.size());

  const int most = std::ranges::max_element(regions, {}, &RefinedRegion::halvings)->halvings;
  EXPECT_GT(mesh.shortestDistance(), 0.8 * baseSpacing(nxp) / (1 << most));
  for (const MeshEdge& edge : mesh.edges) {
    ASSERT_GT(edge.length / edge.distance, 0.2);
    ASSERT_NEAR(std::log2(spacingOf(mesh.cells[edge.cells[0]].area) / spacingOf(mesh.cells[edge.cells[1]].area)), 0,
                0.6)
        << "no halving happens across one edge";
  }
  for (const MeshCell& cell : mesh.cells) {
    ASSERT_GE(cell.sides, 5);
    const int halvings = halvingsAt(cell.centre, regions);
    if (halvings > 0) {
      ASSERT_LT(spacingOf(cell.area), 1.2 * baseSpacing(nxp) / (1 << halvings));
    }
  }
}

TEST(Refinement, NoRegionsLeaveTheIcosahedralMesh) {
  EXPECT_TRUE(areTheSame(refinedMesh(7, {}), icosahedralMesh(7)));
  EXPECT_EQ(refinedCounts(7, {}).cells, 492);
}

TEST(Refinement, HalvesTheSpacingInsideAndLeavesItFarOutside) {
  constexpr int kNxp = 16;
  for (int halvings = 1; halvings <= kMaxHalvings; ++halvings) {
    const RefinedRegion region{pointAt(40, 20), 15, halvings};
    const Mesh mesh = refinedMesh(kNxp, {&region, 1});
    for (const MeshCell& cell : mesh.cells) {
      const double angle = angleBetween(cell.centre, region.centre);
      if (angle > region.radius && angle < 60) continue;
      ASSERT_NEAR(spacingOf(cell.area) / baseSpacing(kNxp) * (angle < 60 ? 1 << halvings : 1), 1, 0.15);
    }
    const auto near =
        std::ranges::count_if(mesh.edges, [](const MeshEdge& edge) { return edge.cells[1] - edge.cells[0] <= 32; });
    EXPECT_GT(near, 0.75 * mesh.owned.edges) << "most neighbours are near in memory";
    EXPECT_TRUE(areTheSame(mesh, refinedMesh(kNxp, {&region, 1})));
  }
}

TEST(Refinement, TakesAwkwardPlacesAndSizes) {
  const Vector3 pole{0, 0, 1};
  const Vector3 pentagon = pointAt(std::atan(0.5) / kDegree, 0);
  const std::vector<Regions> all{{{pole, 0, 3}},
                                 {{pentagon, 10, 2}},
                                 {{pointAt(0, 180), 90, 1}},
                                 {{pole, 170, 2}},
                                 {{pole, 180, 2}},
                                 {{pole, 1000, 1}, {pentagon, 1, 3}},
                                 {{pole, 20, 2}, {pole, 20, 2}},
                                 {{pole, 60, 1}, {pole, 30, 2}, {pole, 10, 3}},
                                 {{pointAt(0, -20), 20, 3}, {pointAt(0, 20), 20, 1}}};
  for (const int nxp : {2, 7}) {
    for (std::size_t index = 0; index < all.size(); ++index) {
      SCOPED_TRACE(testing::Message() << "NXP " << nxp << ", set " << index);
      expectSound(nxp, all[index]);
    }
  }
}

TEST(Refinement, TakesRandomRegions) {
  for (int seed = 0; seed < 25; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto uniform = [&] { return std::uniform_real_distribution()(random); };
    Regions regions(1 + random() % 4);
    for (RefinedRegion& region : regions) {
      const double latitude = std::asin(2 * uniform() - 1) / kDegree;
      region = {pointAt(latitude, 360 * uniform()), 120 * std::pow(uniform(), 3), 1 + static_cast<int>(random() % 3)};
    }
    expectSound(2 + static_cast<int>(random() % 10), regions);
  }
}

/// Linear gravity waves of unit speed on the C grid, from rest.
void propagate(const Mesh& mesh, std::vector<double>& height, double time) {
  const int steps = static_cast<int>(std::ceil(time / (0.4 * mesh.shortestDistance())));
  const double dt = time / steps;
  std::vector<double> wind(mesh.edges.size());
  for (int step = 0; step < steps; ++step) {
    for (std::size_t index = 0; index < wind.size(); ++index) {
      const MeshEdge& edge = mesh.edges[index];
      wind[index] -= (step == 0 ? dt / 2 : dt) * (height[edge.cells[1]] - height[edge.cells[0]]) / edge.distance;
    }
    for (std::size_t index = 0; index < wind.size(); ++index) {
      const MeshEdge& edge = mesh.edges[index];
      height[edge.cells[0]] -= dt * wind[index] * edge.length / mesh.cells[edge.cells[0]].area;
      height[edge.cells[1]] += dt * wind[index] * edge.length / mesh.cells[edge.cells[1]].area;
    }
  }
}

TEST(Refinement, AGravityWaveLeavesWithLittleReflection) {
  constexpr int kNxp = 32;
  const double wavelength = 6 * baseSpacing(kNxp);
  for (const int halvings : {1, 3}) {
    const RefinedRegion region{pointAt(40, 20), 30, halvings};
    const Mesh mesh = refinedMesh(kNxp, {&region, 1});
    std::vector<double> height;
    for (const MeshCell& cell : mesh.cells) {
      const double waves = angleBetween(cell.centre, region.centre) * kDegree / wavelength;
      height.push_back(std::exp(-waves * waves) * std::cyl_bessel_j(0, 2 * std::numbers::pi * waves));
    }
    const auto squaresInside = [&] {
      double sum = 0;
      for (std::size_t cell = 0; cell < height.size(); ++cell) {
        if (angleBetween(mesh.cells[cell].centre, region.centre) > region.radius) continue;
        sum += height[cell] * height[cell] * mesh.cells[cell].area;
      }
      return sum;
    };
    const double sent = squaresInside() / 2;  // Half of a moving wave's energy is in its wind.
    // By now the rings have left, and what the border reflected is back inside.
    propagate(mesh, height, 2 * region.radius * kDegree + wavelength);
    EXPECT_LT(std::sqrt(squaresInside() / sent), 0.05) << halvings << " halvings";
  }
}

TEST(Refinement, RefusesRegionsThatMeanNothing) {
  const auto expectRefusal = [](RefinedRegion region, const std::string& words) {
    EXPECT_THAT([&] { refinedMesh(4, {&region, 1}); }, tests::throwsSaying<InputError>(words));
    EXPECT_THAT([&] { refinedCounts(4, {&region, 1}); }, tests::throwsSaying<InputError>(words));
  };
  const double nan = std::numeric_limits<double>::quiet_NaN();
  expectRefusal({{0, 0, 0}, 10, 1}, "centre");
  expectRefusal({pointAt(nan, 0), 10, 1}, "centre");
  expectRefusal({{0, 0, 1}, -1, 1}, "radius");
  expectRefusal({{0, 0, 1}, nan, 1}, "radius");
  expectRefusal({{0, 0, 1}, 10, 0}, "1 to 3 halvings, not 0");
  expectRefusal({{0, 0, 1}, 10, 4}, "1 to 3 halvings, not 4");
}

}  // namespace
}  // namespace isobar::engine
