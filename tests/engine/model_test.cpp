#include <gtest/gtest.h>

#include <future>
#include <random>

#include "engine/core/error.h"
#include "engine/olam/jet.h"
#include "tests/support/backends.h"
#include "tests/support/model_run.h"
#include "tests/support/scratch.h"

namespace isobar::engine::olam {
namespace {

using tests::ModelRun;

class Model : public tests::BackendTest {};
ON_EVERY_BACKEND(Model);

ModelOptions wave(int nxp, int levels) { return {loadCase("baroclinic-wave"), nxp, levels}; }

/// Terrain, refinement, forcing, water and a tracer together, so that every kernel runs in its full build.
ModelOptions everything(int nxp, int levels) {
  return {tests::caseWith("moist-baroclinic-wave", R"toml(
            [terrain]
            height = "3000 * exp(-(r / 0.4)^2)"
            [physics]
            held_suarez = true
            [[refine]]
            latitude = 40
            longitude = 40
            radius_km = 1500
            halvings = 1)toml"),
          nxp, levels, 600};
}

double sumOfSquares(const std::vector<double>& a, const std::vector<double>& b = {}) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::pow(a[i] - (b.empty() ? 0 : b.at(i)), 2);
  return sum;
}

/// Compares 20 steps with the serial back end's narrowest build, which has no fused multiply-add. Density and heat
/// are measured against their departures from the reference column, which is stricter than against their full values.
template <class Real>
void expectAgreement(const Device& device, ModelOptions options, double tolerance) {
  const auto ours = ModelRun<Real>(device, options).steps(20).variables();
  options.vectorBytes = 16;
  const auto serial = ModelRun<Real>(chooseDevice("serial"), options).steps(20).variables();
  const auto error = [&](int v) { return sumOfSquares(ours[v], serial[v]); };
  const double density = std::sqrt(error(0) / sumOfSquares(serial[0]));
  const double heat = std::sqrt(error(1) / sumOfSquares(serial[1]));
  const double momentum = std::sqrt((error(2) + error(3)) / (sumOfSquares(serial[2]) + sumOfSquares(serial[3])));
  std::printf("fp%zu, %d levels: density %.1e, heat %.1e, momentum %.1e (its vertical part alone %.1e)\n",
              8 * sizeof(Real), options.levels, density, heat, momentum,
              error(2) > 0 ? std::sqrt(error(2) / sumOfSquares(serial[2])) : 0);
  EXPECT_LT(std::max({density, heat, momentum}), tolerance);
  // Cloud and rain are small differences of vapour, so they are measured against it.
  for (int v = 4; v < std::ssize(ours); ++v)
    EXPECT_LE(std::sqrt(error(v)), tolerance * std::sqrt(sumOfSquares(serial[v]) + sumOfSquares(serial[4])))
        << "variable " << v;
}

TEST_P(Model, AgreesWithTheSerialBackEnd) {
  for (const ModelOptions& options :
       {wave(33, 30), wave(8, 11), wave(6, 67), everything(8, 21), ModelOptions{loadCase("williamson-5"), 12}}) {
    expectAgreement<double>(device(), options, 1e-12);
    expectAgreement<float>(device(), options, 1e-5);
  }
}

TEST(ModelOnCpu, EveryVectorWidthAgrees) {
  for (const int bytes : {32, 64}) {
    ModelOptions options = wave(8, 19);
    options.vectorBytes = bytes;
    expectAgreement<double>(chooseDevice("serial"), options, 1e-12);
    expectAgreement<float>(chooseDevice("serial"), options, 1e-5);
  }
}

template <class Real>
void expectShapesChangeNoBit(const Device& device, const ModelOptions& options) {
  const auto expected = ModelRun<Real>(device, options).steps(20).variables();
  std::mt19937 random(options.levels);
  ModelRun<Real> run(device, options);
  for (int step = 0; step < 20; ++step) {
    for (const Kernel& kernel : run.executor->kernels()) {
      if (!kernel.spec.tunable) continue;
      BlockShape shape;
      do {
        shape = {1 + static_cast<int>(random() % (2U << random() % 9)),
                 1 + static_cast<int>(random() % 3 * (random() % 6))};
      } while (!run.executor->plan(kernel, shape).refusal.empty());
      run.executor->setShape(run.executor->kernel(kernel.spec.name), shape);
    }
    run.steps(1);
  }
  const auto actual = run.variables();
  for (std::size_t v = 0; v < actual.size(); ++v) {
    EXPECT_EQ(std::memcmp(actual[v].data(), expected[v].data(), actual[v].size() * sizeof(double)), 0)
        << "variable " << v;
  }
}

TEST_P(Model, BlockShapeChangesNoBit) {
  expectShapesChangeNoBit<float>(device(), wave(7, 30));
  expectShapesChangeNoBit<float>(device(), everything(7, 21));
  expectShapesChangeNoBit<double>(device(), wave(7, 37));
  expectShapesChangeNoBit<double>(device(), everything(5, 30));
  expectShapesChangeNoBit<double>(device(), {loadCase("williamson-2"), 9});
}

TEST_P(Model, ConservesMass) {
  EXPECT_LT(ModelRun<double>(device(), wave(10, 20)).days(5).metric("mass_drift"), 1e-12);
  EXPECT_LT(ModelRun<float>(device(), wave(10, 20)).days(5).metric("mass_drift"), 1e-6);
}

TEST_P(Model, MassDriftSeesAddedMass) {
  ModelRun<double> run(device(), wave(4, 12));
  const double denser = run.variables()[0][0] + 0.01;
  run.executor->copy(run.model->state().data(), &denser, sizeof denser);
  const double added = 0.01 * icosahedralMesh(4).cells[0].area * 2 * run.model->facts().levelHeights[0];
  const double atmosphere = 4 * std::numbers::pi * 1e5 / 9.8;
  EXPECT_NEAR(run.metric("mass_drift") / (added / atmosphere), 1, 0.02);
}

/// The air is isothermal while the reference column is not, so the departures are large and must balance exactly.
TEST_P(Model, ARestingAtmosphereStaysAtRest) {
  const ModelOptions options{
      parseCase("[initial]\ntemperature = 250\nreference_temperature = '300 - z / 400'\nsteady = true", "rest"), 8, 30};
  ModelRun<double> exact(device(), options);
  EXPECT_LT(exact.days(2).metric("max_w"), 1e-9);
  EXPECT_LT(tests::metricOf(exact.model->finalMetrics(), "l2_error"), 1e-10);  // m/s
  ModelRun<float> rounded(device(), options);
  EXPECT_LT(rounded.days(2).metric("max_w"), 1e-3);
  EXPECT_LT(tests::metricOf(rounded.model->finalMetrics(), "l2_error"), 1e-3);
}

TEST_P(Model, TheSteadyJetConvergesAtSecondOrder) {
  const auto error = [](int nxp, int levels) {
    ModelRun<float> run(device(), {loadCase("steady-jet"), nxp, levels});
    return tests::metricOf(run.days(1).model->finalMetrics(), "l2_error");
  };
  const double order = std::log2(error(12, 16) / error(24, 32));
  std::printf("order %.2f\n", order);
  EXPECT_GT(order, 1.8);
}

/// The Fortran OLAM reaches 979.0 hPa on day 9 at this size, from a start 2 hPa higher.
TEST_P(Model, TheBaroclinicWaveDeepensAsInTheFortranModel) {
  if (device().backend == Backend::Serial) GTEST_SKIP() << "The OpenMP run covers the same code.";
  ModelRun<float> run(device(), wave(24, 30));
  EXPECT_NEAR(run.days(9).metric("min_surface_pressure_hpa"), 979.0 - 2, 2.5);
}

TEST_P(Model, FieldsShowTheAnalyticJet) {
  ModelRun<float> run(device(), {loadCase("steady-jet"), 24, 30});
  const WorkloadFacts& facts = run.model->facts();
  constexpr int kLevel = 9;
  const JetLayer jet(Planet(), facts.levelHeights[kLevel]);
  const auto layer = [&](Vector3 place) { return jet.at(std::hypot(place.x, place.y)); };
  const auto field = [&](const char* name) { return run.field(name, kLevel); };
  const auto temperature = field("temperature"), theta = field("potential_temperature");
  const auto pressure = field("pressure"), surface = run.field("surface_pressure");
  const auto u = field("zonal_wind"), v = field("meridional_wind"), vorticity = field("vorticity");
  const Mesh mesh = icosahedralMesh(24);
  for (int cell = 0; cell < mesh.owned.cells; ++cell) {
    const Vector3 place = mesh.cells[cell].centre;
    ASSERT_NEAR(temperature[cell], layer(place).temperature, 1e-3);
    ASSERT_NEAR(theta[cell], temperature[cell] * std::pow(1000 / pressure[cell], 287 / 1004.5), 1e-3);
    ASSERT_NEAR(surface[cell], 1000, 1e-3);
    ASSERT_NEAR(u[cell], layer(place).zonalWind, 0.2);
    ASSERT_NEAR(v[cell], 0, 0.2);
    const double latitude = latitudeOf(place);
    if (std::abs(latitude) > 85) continue;
    const auto moment = [&](double at) { return layer(pointAt(at, 0)).zonalWind * std::cos(at * kDegree); };
    const double exact =
        (moment(latitude - 0.5) - moment(latitude + 0.5)) / (kDegree * 6.37122e6 * std::cos(latitude * kDegree));
    ASSERT_NEAR(vorticity[cell], 1e5 * exact, 0.05);
  }
}

TEST_P(Model, PressureLevelsOfIsothermalAirLieWhereTheyShould) {
  ModelRun<float> run(device(),
                      {parseCase("[planet]\ndeep = false\n[vertical]\nstretched = false\nlid = "
                                 "20000\n[terrain]\nheight = '3000 * max(0, sin(lat))'\n[initial]\ntemperature = 250",
                                 "still"),
                       8, 60});
  const WorkloadFacts& facts = run.facts();
  const auto ground = run.field("terrain"), surface = run.field("surface_pressure");
  constexpr double kScaleHeight = 287 * 250 / 9.80616;
  for (int index = 0; facts.pressureLevels[index] >= 200; ++index) {
    const double exact = kScaleHeight * std::log(1000 / facts.pressureLevels[index]);
    const auto height = run.field("height", 60 + index), theta = run.field("potential_temperature", 60 + index);
    for (std::size_t cell = 0; cell < run.cells(); ++cell) {
      ASSERT_NEAR(surface[cell], 1000 * std::exp(-ground[cell] / kScaleHeight), 0.1);
      if (std::abs(ground[cell] - exact) < 2) continue;
      ASSERT_EQ(std::isnan(height[cell]), ground[cell] > exact);
      if (ground[cell] > exact) continue;
      ASSERT_NEAR(height[cell], exact, 1e-3 * exact);
      if (exact > ground[cell] + 500) {
        ASSERT_NEAR(theta[cell], 250 * std::pow(1000 / facts.pressureLevels[index], 287 / 1004.5), 0.2);
      }
    }
  }
}

TEST_P(Model, AVolumeIsItsSlicesAndAPointIsOneOfTheirValues) {
  ModelRun<float> run(device(), everything(5, 13));
  run.steps(5);
  for (int field = 0; field < std::ssize(run.facts().fields); ++field) {
    const std::vector<float> volume = run.model->sampleVolume(field);
    const std::vector<float> slices = run.model->Workload::sampleVolume(field);
    ASSERT_EQ(volume.size(), slices.size());
    EXPECT_EQ(std::memcmp(volume.data(), slices.data(), sizeof(float) * volume.size()), 0) << field;
    EXPECT_EQ(run.model->sampleAt(field, static_cast<int>(run.facts().levelCount(field)) - 1, run.cells() - 1),
              volume.back());
  }
}

TEST_P(Model, AVolumeSetAsideIsOfItsOwnStep) {
  ModelRun<float> run(device(), wave(8, 12));
  const std::vector<float> then = run.steps(3).volume("meridional_wind");
  const Deferred later = run.model->sampleVolumeLater(run.fieldNumber("meridional_wind"));
  EXPECT_NE(run.steps(3).volume("meridional_wind"), then);
  EXPECT_EQ(std::async(std::launch::async, later).get(), then);
}

TEST_P(Model, KeepsItsEnergyWhileAStormGrows) {
  ModelRun<double> run(device(), wave(10, 20));
  const double first = run.metric("energy");
  EXPECT_NEAR(first / run.metric("mass"), 1004.5 * 255, 0.05 * 1004.5 * 255);  // The mean enthalpy.
  EXPECT_NEAR(run.days(3).metric("energy") / first, 1, 1e-4);
}

TEST_P(Model, ABlowUpNamesTheStepTheVariableAndThePlace) {
  ModelOptions options = wave(12, 20);
  options.stepSeconds = 6000;
  ModelRun<float> run(device(), options);
  EXPECT_THAT(
      [&] { run.steps(50); },
      testing::ThrowsMessage<RunError>(testing::ContainsRegex(
          "at step [1-9]: (density|potential temperature) .* [NS], .* [EW], level [0-9]+ .*time step of 1800 s")));
}

TEST_P(Model, APlantedNanIsFoundInItsStepAndColumn) {
  ModelRun<float> run(device(), wave(6, 16));
  run.steps(3);
  const float nan = std::nanf("");
  const std::size_t verticalMomentum = 2 * icosahedralCounts(6).cells * 16;
  run.executor->copy(run.model->state().data() + sizeof nan * (verticalMomentum + 5), &nan, sizeof nan);
  const std::string latitude = std::to_string(std::abs(latitudeOf(icosahedralMesh(6).cells[0].centre))).substr(0, 2);
  EXPECT_THAT([&] { run.steps(4); },
              testing::ThrowsMessage<RunError>(testing::ContainsRegex("at step 4: .* at " + latitude)));
}

TEST_P(Model, TooLargeASizeIsRefusedWithTheLargestThatFits) {
  EXPECT_THAT([] { ModelRun<double>(device(), wave(4096, 256)); },
              tests::throwsSaying<InputError>("the largest that fits is NXP"));
}

}  // namespace
}  // namespace isobar::engine::olam
