// Long runs, on the fastest device that there is.

#include <gtest/gtest.h>

#include "engine/olam/vertical_grid.h"
#include "tests/support/model_run.h"

namespace isobar::engine::olam {
namespace {

/// Day 10 of the Fortran OLAM, with 30 levels. It starts 2 hPa above Isobar's 1000 hPa.
struct FortranLow {
  int nxp;
  double pressure;
  double latitude;
  double longitude;
  double tolerance;
};

template <class Real>
void expectTheSameStorm(const FortranLow& low) {
  tests::ModelRun<Real> run(chooseDevice("auto"), {olam::loadCase("baroclinic-wave"), low.nxp, 30});
  const double pressure = run.days(10).metric("min_surface_pressure_hpa");
  const double latitude = run.metric("low_latitude");
  const double longitude = run.metric("low_longitude");
  const double apart = angleBetween(pointAt(latitude, longitude), pointAt(low.latitude, low.longitude));
  std::printf("NXP %d, fp%zu on %s: %.1f hPa at %.1f N, %.1f E (%.1f degrees off); max w %.3f m/s; mass drift %.1e\n",
              low.nxp, 8 * sizeof(Real), run.executor->device().name.c_str(), pressure, latitude, longitude, apart,
              run.metric("max_w"), run.metric("mass_drift"));
  EXPECT_NEAR(pressure, low.pressure - 2, low.tolerance);
  EXPECT_LT(apart, 10);
  EXPECT_LT(run.metric("mass_drift"), sizeof(Real) == 8 ? 1e-12 : 1e-6);
}

constexpr FortranLow kNxp33{33, 947.3, 58.4, 129.0, 6};
constexpr FortranLow kNxp66{66, 941.6, 58.0, 125.5, 4};

TEST(BaroclinicWave, Nxp33Fp32) { expectTheSameStorm<float>(kNxp33); }
TEST(BaroclinicWave, Nxp33Fp64) { expectTheSameStorm<double>(kNxp33); }
TEST(BaroclinicWave, Nxp66Fp32) { expectTheSameStorm<float>(kNxp66); }
TEST(BaroclinicWave, Nxp66Fp64) { expectTheSameStorm<double>(kNxp66); }

/// These sizes have the longest steps for their spacing, and the run goes well into the turbulent stage.
TEST(Soak, TheChosenStepIsStableForSixtyDays) {
  for (const auto& [nxp, levels] :
       {std::pair{2, 30}, {6, kFewestLevels}, {14, kFewestLevels}, {14, 120}, {28, kFewestLevels}, {28, 30}}) {
    tests::ModelRun<float> run(chooseDevice("auto"), {olam::loadCase("baroclinic-wave"), nxp, levels});
    EXPECT_LT(run.days(60).metric("max_w"), 1) << "NXP " << nxp << ", " << levels << " levels";
    EXPECT_LT(run.metric("mass_drift"), 1e-6);
  }
}

}  // namespace
}  // namespace isobar::engine::olam
