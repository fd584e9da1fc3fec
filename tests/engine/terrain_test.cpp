#include <gtest/gtest.h>

#include <random>

#include "engine/olam/shaving.h"
#include "tests/support/backends.h"
#include "tests/support/model_run.h"

namespace isobar::engine::olam {
namespace {

using tests::ModelRun;

class Terrain : public tests::BackendTest {};
ON_EVERY_BACKEND(Terrain);

TEST(Shaving, OfRoughGroundLeavesNoSliverAndNoCave) {
  const Mesh mesh = icosahedralMesh(6);
  const VerticalGrid grid(20, 20000);
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    const auto height = [&] { return std::max(0.0, std::normal_distribution(500.0, 200.0 * seed)(random)); };
    Ground ground{std::vector<double>(mesh.cells.size()), std::vector<double>(mesh.corners.size())};
    std::ranges::generate(ground.onCells, height);
    std::ranges::generate(ground.onCorners, height);
    const Shaving shaving(mesh, grid, ground);
    for (int cell = 0; cell < mesh.owned.cells; ++cell) {
      const std::vector<Shaving::OpenCell> column = shaving.openColumn(cell);
      for (int level = 0; level < grid.levels(); ++level) {
        const Shaving::OpenCell open = level < std::ssize(column) ? column[level] : Shaving::OpenCell{1, 1};
        int openSides = 0;
        for (int side = 0; side < mesh.cells[cell].sides; ++side) {
          const double share = shaving.openSide(mesh.cells[cell].edges[side], level);
          ASSERT_TRUE(share == 0 || (share >= 0.3 && share <= 1));
          openSides += share > 0;
        }
        ASSERT_EQ(open.volume > 0, level >= shaving.cellFloors[cell]);
        ASSERT_TRUE(open.volume > 0 ? openSides >= 3 && open.volume > 0.25 : openSides == 0);
        ASSERT_TRUE(open.volume <= open.top && open.top <= 1);
      }
    }
  }
}

TEST_P(Terrain, DisplacesItsOwnVolumeOfAir) {
  const auto mass = [](const std::string& height) {
    const Case setup =
        parseCase("[planet]\ndeep = false\n[terrain]\nheight = '" + height + "'\n[initial]\ntemperature = 250", "dome");
    return ModelRun<double>(device(), {setup, 16, 60}).metric("mass");
  };
  // The mean over the sphere of exp(-h / H), with h = 2000 (1 + sin(lat)). Slivers are enlarged, which adds some air.
  const double x = 4000 / (287 * 250 / 9.80616);
  EXPECT_NEAR(mass("2000 * (1 + sin(lat))") / mass("0"), (1 - std::exp(-x)) / x, 0.004);
}

TEST_P(Terrain, TheGroundHasTheTemperatureOfItsHeight) {
  ModelRun<float> run(device(), {loadCase("resting-mountain"), 12});
  const std::vector<float> ground = run.field("terrain");
  const std::vector<float> kelvin = run.field("surface_temperature");
  for (std::size_t cell = 0; cell < run.cells(); ++cell) ASSERT_NEAR(kelvin[cell], 300 - 0.0065 * ground[cell], 1e-3);
}

TEST_P(Terrain, AirAtRestOverAMountainStaysAtRest) {
  ModelRun<double> run(device(), {loadCase("resting-mountain"), 16});
  EXPECT_GT(tests::rangeOf(run.field("terrain")).second, 1500);
  EXPECT_LT(run.days(2).metric("max_wind"), 1e-8);
}

/// The shelf's rim runs along the wind, so it is no obstacle; sides that held zero would slow the air beside it.
TEST_P(Terrain, AWallAlongTheWindExertsLittleDrag) {
  const Case setup = parseCase(R"toml(
    [planet]
    rotation = 0
    deep = false
    [terrain]
    height = "4000 * max(0, min(1, (lat / deg - 20) / 20))"
    [initial]
    temperature = 300
    pressure = "1000 * exp(-10^2 * sin(lat)^2 / (2 * R * 300))"
    wind = "10 * cos(lat)")toml",
                               "shelf");
  ModelRun<float> run(device(), {setup, 16, 20});
  const std::vector<float> wind = run.steps(12).volume("zonal_wind");
  double sum = 0;
  int count = 0;
  for (std::size_t cell = 0; cell < run.cells(); ++cell) {
    std::size_t lowest = cell;
    while (std::isnan(wind[lowest])) lowest += run.cells();
    if (std::abs(latitudeOf(run.centre(cell)) - 30) > 8) continue;
    sum += wind[lowest] / (10 * std::hypot(run.centre(cell).x, run.centre(cell).y));
    ++count;
  }
  std::printf("the lowest open cells keep %.3f of their wind\n", sum / count);
  EXPECT_NEAR(sum / count, 1, 0.15);
}

TEST(EarthsTerrain, HasItsPlateausAndItsSeas) {
  const Mesh mesh = icosahedralMesh(24);
  const Ground ground = groundOf(loadCase("earth"), mesh);
  const auto at = [&](double latitude, double longitude) {
    const auto nearness = [&](const MeshCell& cell) { return dot(cell.centre, pointAt(latitude, longitude)); };
    return ground.onCells[std::ranges::max_element(mesh.cells, {}, nearness) - mesh.cells.begin()];
  };
  EXPECT_NEAR(at(33, 88), 4900, 400);    // Tibet
  EXPECT_NEAR(at(-90, 0), 2800, 300);    // The South Pole
  EXPECT_NEAR(at(-20, -67), 3000, 900);  // The Altiplano
  EXPECT_EQ(at(0, -140), 0);
  EXPECT_EQ(at(90, 0), 0);
}

TEST_P(Terrain, ALakeOverAMountainStaysLevel) {
  ModelRun<double> run(
      device(), {parseCase("[terrain]\nheight = '2000 * exp(-(r / 0.3)^2)'\n[initial]\nsurface = 3000", "lake"), 12});
  EXPECT_LT(run.days(2).metric("max_wind"), 1e-10);
}

}  // namespace
}  // namespace isobar::engine::olam
