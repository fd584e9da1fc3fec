// Long runs with physics. Held and Suarez's takes about an hour without a GPU.

#include <gtest/gtest.h>

#include "tests/support/model_run.h"

namespace isobar::engine::olam {
namespace {

using tests::ModelRun;
using tests::rangeOf;

template <class Real>
void expectWaterAndTracerKept(double tolerance) {
  ModelRun<Real> run(chooseDevice("auto"), {loadCase("moist-baroclinic-wave")});
  const auto [least, most] = rangeOf(run.days(15).volume("polar_air"));
  std::printf("fp%zu: water drift %.1e, tracer drift %.1e, tracer from %g to %g, most rain %.0f mm, low %.1f hPa\n",
              8 * sizeof(Real), run.metric("water_drift"), run.finalMetric("tracer_polar_air_drift"), least, most,
              rangeOf(run.field("fallen_rain")).second, run.metric("min_surface_pressure_hpa"));
  EXPECT_LT(std::max(run.metric("water_drift"), run.finalMetric("tracer_polar_air_drift")), tolerance);
  EXPECT_TRUE(least >= 0 && most <= 1);
  EXPECT_GT(rangeOf(run.field("fallen_rain")).second, 20);
  for (const char* kind : {"vapour", "cloud", "rain"}) EXPECT_GE(rangeOf(run.volume(kind)).first, 0) << kind;
}

TEST(MoistWave, KeepsItsWaterAndItsTracerFp32) { expectWaterAndTracerKept<float>(1e-6); }
TEST(MoistWave, KeepsItsWaterAndItsTracerFp64) { expectWaterAndTracerKept<double>(1e-12); }

TEST(HeldSuarez, HasItsJets) {
  constexpr int kBands = 60;
  ModelRun<float> run(chooseDevice("auto"), {loadCase("held-suarez")});
  const std::size_t levels = run.facts().levelHeights.size();
  std::vector<double> sums(levels * kBands);
  std::vector<double> counts(kBands);
  for (run.days(200); run.secondsDone() < 1200 * 86400.0;) {
    const std::vector<float> wind = run.days(2).volume("zonal_wind");
    for (std::size_t cell = 0; cell < run.cells(); ++cell) {
      const int band = std::min(kBands - 1, static_cast<int>((latitudeOf(run.centre(cell)) + 90) * kBands / 180));
      ++counts[band];
      for (std::size_t level = 0; level < levels; ++level)
        sums[band * levels + level] += wind[level * run.cells() + cell];
    }
  }
  for (std::size_t at = 0; at < sums.size(); ++at) sums[at] /= counts[at / levels];
  for (const int hemisphere : {0, 1}) {
    const std::span half = std::span(sums).subspan(hemisphere * sums.size() / 2, sums.size() / 2);
    const std::size_t jet = &*std::ranges::max_element(half) - sums.data();
    const std::size_t band = jet / levels;
    const double latitude = (static_cast<double>(band) + 0.5) * 180 / kBands - 90;
    std::printf("jet of %.1f m/s at %.1f degrees and %.1f km, over %.1f m/s at the lowest level; mass drift %.1e\n",
                sums[jet], latitude, run.facts().levelHeights[jet % levels] / 1000, sums[band * levels],
                run.metric("mass_drift"));
    EXPECT_NEAR(sums[jet], 31, 3);
    EXPECT_NEAR(std::abs(latitude), 45, 5);
  }
}

TEST(Earth, RunsTwoHundredDays) {
  ModelRun<float> run(chooseDevice("auto"), {loadCase("earth")});
  double wind = 0;
  double upward = 0;
  for (int day = 0; day < 200; ++day) {
    wind = std::max(wind, run.days(1).metric("max_wind"));
    upward = std::max(upward, run.metric("max_w"));
  }
  std::printf("fastest wind %.0f m/s, vertical %.2f m/s; mass drift %.1e\n", wind, upward, run.metric("mass_drift"));
  EXPECT_LT(wind, 150);
  EXPECT_LT(run.metric("mass_drift"), 1e-6);
}

/// Mixtures that a user is a click or two away from, each with the step that it chooses for itself.
TEST(Soak, TerrainRefinementAndWaterAreStableTogether) {
  struct Mixture {
    const char* name;
    int nxp;
    int levels;
    bool overTheEarth;
    const char* regions;
    double days;
  };
  for (const Mixture& mixture :
       std::initializer_list<Mixture>{{"baroclinic-wave", 33, 30, true, "", 30},
                                      {"baroclinic-wave", 28, 120, true, "", 10},
                                      {"baroclinic-wave", 28, 10, true, "", 30},
                                      {"moist-baroclinic-wave", 66, 30, true, "", 15},
                                      {"moist-baroclinic-wave", 33, 30, false, "55,130,2000,2", 12},
                                      {"moist-baroclinic-wave", 24, 30, true, "33,85,1500,3", 5},
                                      {"earth", 24, 30, true, "-30,-70,1200,3;-75,60,1000,2", 15},
                                      {"earth", 96, 30, true, "", 15},
                                      {"williamson-5", 48, 1, false, "30,-90,2500,2", 15},
                                      {"galewsky", 66, 1, false, "", 12}}) {
    Case setup = loadCase(mixture.name);
    setup.hasEarthsTerrain = mixture.overTheEarth;
    setup.regions = parseRegions(mixture.regions, setup.planet);
    ModelRun<float> run(chooseDevice("auto"), {setup, mixture.nxp, mixture.levels});
    EXPECT_NO_THROW(run.days(mixture.days)) << run.facts().title;
    std::printf("%s, %g s a step: fastest wind %.0f m/s, vertical %.2f m/s\n", run.facts().title.c_str(),
                run.facts().stepSeconds, run.metric("max_wind"), run.metric("max_w"));
    EXPECT_LT(run.metric("max_wind"), 200) << run.facts().title;
  }
}

}  // namespace
}  // namespace isobar::engine::olam
