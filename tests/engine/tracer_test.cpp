// Tracers, water, and the physics that acts on them.

#include <gtest/gtest.h>

#include <random>

#include "engine/olam/kernels.h"
#include "engine/olam/mesh_tables.h"
#include "engine/olam/state_layout.h"
#include "tests/support/backends.h"
#include "tests/support/model_run.h"

namespace isobar::engine::olam {
namespace {

using tests::ModelRun;
using tests::rangeOf;

class Tracers : public tests::BackendTest {};
ON_EVERY_BACKEND(Tracers);

template <class Real>
void expectBoundsAndMass(const Device& device, double tolerance) {
  const Case setup = tests::caseWith("baroclinic-wave", R"toml(
    [terrain]
    height = "4000 * exp(-(r / 0.3)^2)"
    [tracers]
    blocks = "sin(5 * lon) * sin(6 * lat) * sin(z / 1500) > 0 ? 3 : 2"
    uniform = 0.7
    [[refine]]
    latitude = 45
    longitude = 30
    radius_km = 1500
    halvings = 1)toml");
  ModelRun<Real> run(device, {setup, 8, 16});
  const std::vector<float> before = run.volume("blocks");
  const std::vector<float> after = run.days(2).volume("blocks");
  EXPECT_GE(rangeOf(after).first, 2);
  EXPECT_LE(rangeOf(after).second, 3);
  EXPECT_GT(std::ranges::count_if(after, [](float value) { return value > 2.1 && value < 2.9; }), after.size() / 10);
  EXPECT_EQ(rangeOf(run.volume("uniform")), std::pair(0.7F, 0.7F));
  EXPECT_LT(run.finalMetric("tracer_blocks_drift"), tolerance);
}

TEST_P(Tracers, KeepTheirBoundsAndTheirMassOverAMountain) {
  expectBoundsAndMass<double>(device(), 1e-13);
  expectBoundsAndMass<float>(device(), 1e-6);
}

TEST_P(Tracers, ASmoothOneConvergesAtNearlySecondOrder) {
  const auto error = [](int nxp) {
    ModelRun<float> run(device(), {tests::caseWith("williamson-2", "hill = 'exp(-(r / 0.5)^2)'"), nxp});
    const std::vector<float> hill = run.days(3).field("hill");
    double sum = 0;
    for (std::size_t cell = 0; cell < run.cells(); ++cell)
      sum += std::pow(
          hill[cell] - std::exp(-std::pow(angleBetween(run.centre(cell), pointAt(0, 90)) * kDegree / 0.5, 2)), 2);
    return std::sqrt(sum / static_cast<double>(run.cells()));
  };
  const double order = std::log2(error(12) / error(24));
  std::printf("order %.2f\n", order);
  EXPECT_GT(order, 1.7);
}

/// Random vertical fluxes, several times what a level holds, which no stable run of the dynamics would give.
TEST(TracerFormulas, KeepBoundsAndMassAtAnyVerticalCourantNumber) {
  using P = Pack<double, 2>;
  constexpr int kLevels = 12;
  const Case setup = loadCase("steady-jet");
  const Mesh mesh = icosahedralMesh(2);
  const auto executor = Executor::create(chooseDevice("serial"));
  const MeshTables<double> tables(*executor, mesh, setup, {VerticalGrid(kLevels, setup.lid), kLevels, 1},
                                  groundOf(setup, mesh));
  const StateLayout layout(mesh.counts(), kLevels, {.tracers = 1});
  std::vector<double> block(layout.values());
  std::vector<double> work(layout.workValues());
  StageView<double> stage{.mesh = tables.view(), .carried = work.data(), .tau = 1, .cellValues = layout.cellValues};
  const State<double> state = stage.start = stage.latest = stage.next = layout.in(block.data());
  const auto shape = [&](int column, int level) { return stage.mesh.cellShapes[column * kLevels + level]; };

  std::mt19937 random(4);
  std::uniform_real_distribution<double> unit;
  std::vector<double> newMass(layout.cellValues);
  double before = 0;
  for (std::size_t at = 0; at < layout.cellValues; ++at) {
    const int level = static_cast<int>(at % kLevels);
    const double top = level + 1 < kLevels ? 8000 * (unit(random) - 0.5) : 0;
    const double bottom = level > 0 ? state.verticalMomentum[at - 1] * shape(kTopArea, level - 1) : 0;
    const double oldMass = 1000 * (0.1 + unit(random)) + std::max(0.0, top - bottom);
    newMass[at] = oldMass + bottom - top;
    state.verticalMomentum[at] = top == 0 ? 0 : top / shape(kTopArea, level);
    state.density[at] = newMass[at] / shape(kVolume, level) - stage.mesh.profiles[kDensity * kLevels + level];
    before += oldMass * (state.tracers[at] = 1 + unit(random));
  }
  const auto launch = [&]<KernelId Id>() {
    for (int cell = 0; cell < mesh.owned.cells; ++cell) {
      for (int first = 0; first < (takesWholeColumn(Id) ? 1 : kLevels); first += 2)
        computePoint<Id, false>(stage, Levels<P>{first, kLevels}, cell);
    }
  };
  launch.operator()<kTracerProfile>();
  launch.operator()<kTracerLimits>();
  launch.operator()<kTracerUpdate>();
  const std::vector<double> explicitOnly = block;
  launch.operator()<kFastColumns>();
  EXPECT_NE(block, explicitOnly);
  double after = 0;
  for (std::size_t at = 0; at < layout.cellValues; ++at) {
    ASSERT_TRUE(state.tracers[at] >= 1 && state.tracers[at] <= 2);
    after += newMass[at] * state.tracers[at];
  }
  EXPECT_NEAR(after / before, 1, 1e-14);
}

template <class Real>
void expectWaterConserved(const Device& device, double tolerance) {
  const Case setup = parseCase(R"toml(
    [terrain]
    height = "3000 * exp(-(r / 0.3)^2)"
    [initial]
    centre = [40, 20]
    temperature = "jet_temperature"
    wind = "jet_wind"
    humidity = "p > 300 && abs(lat) > 0.4 ? 5 / p * exp(17.27 * (jet_temperature - 273) / (jet_temperature - 36)) : 0")toml",
                               "humid");
  ModelRun<Real> run(device, {setup, 10, 20});
  run.days(3);
  EXPECT_GT(rangeOf(run.field("fallen_rain")).second, 1);
  for (const char* kind : {"vapour", "cloud", "rain"}) EXPECT_GE(rangeOf(run.volume(kind)).first, 0) << kind;
  EXPECT_LT(run.metric("water_drift"), tolerance);
}

TEST_P(Tracers, WaterAndFallenRainAreConserved) {
  expectWaterConserved<double>(device(), 1e-13);
  expectWaterConserved<float>(device(), 1e-6);
}

TEST_P(Tracers, MoistAirAtRestStaysAtRest) {
  const Case setup = parseCase("[initial]\ntemperature = 300\nhumidity = '0.015 * exp(-z / 3000)'", "humid");
  EXPECT_LT(ModelRun<double>(device(), {setup, 4, 30}).days(1).metric("max_w"), 1e-9);
}

/// One short step of supersaturated air, in which nothing has time to move.
TEST_P(Tracers, CondensationReleasesItsLatentHeatAndLeavesTheAirSaturated) {
  ModelRun<double> run(
      device(), {parseCase("[initial]\ntemperature = 290\nhumidity = 'z < 1000 ? 0.013 : 0'", "fog"), 2, 30, 0.001});
  const double theta = run.field("potential_temperature")[0], kelvin = run.field("temperature")[0],
               vapour = run.field("vapour")[0];
  EXPECT_GT(run.field("relative_humidity")[0], 115);
  const double cloud = run.steps(1).field("cloud")[0];
  EXPECT_NEAR(run.field("vapour")[0] + cloud, vapour, 1e-5);
  EXPECT_NEAR(run.field("potential_temperature")[0] - theta, 2.5e6 * 1e-3 * cloud / (1003 * kelvin / theta), 1e-3);
  EXPECT_NEAR(run.steps(5).field("relative_humidity")[0], 100, 0.1);
}

TEST_P(Tracers, TheForcingActsAtItsPublishedRates) {
  const Case setup = parseCase(
      "[planet]\nrotation = 0\n[physics]\nheld_suarez = true\n[initial]\ntemperature = 280\nwind = 'cos(lat)'",
      "forced");
  ModelRun<double> run(device(), {setup, 8, 30, 300});
  const auto pressure = run.field("pressure"), theta = run.field("potential_temperature"),
             wind = run.field("zonal_wind");
  const auto newTheta = run.steps(1).field("potential_temperature"), newWind = run.field("zonal_wind");
  for (std::size_t cell = 0; cell < run.cells(); ++cell) {
    const double sigma = pressure[cell] / 1000, sin2 = std::pow(run.centre(cell).z, 2), cos2 = 1 - sin2;
    const double layer = (sigma - 0.7) / 0.3;
    const double wanted = 315 - 60 * sin2 - 10 * cos2 * std::log(sigma);
    const double rate = 1.0 / 40 + (1.0 / 4 - 1.0 / 40) * layer * cos2 * cos2;
    ASSERT_NEAR((newTheta[cell] - theta[cell]) * 288, rate * (wanted - theta[cell]), 0.1);
    if (cos2 > 0.5) {
      ASSERT_NEAR((1 - newWind[cell] / wind[cell]) * 288, layer, 0.1);
    }
  }
}

}  // namespace
}  // namespace isobar::engine::olam
