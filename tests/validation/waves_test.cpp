// Waves against exact solutions and linear theory, at the cases' own sizes.

#include "tests/support/waves.h"

#include <gtest/gtest.h>

#include <complex>

namespace isobar::engine::olam {
namespace {

using tests::ModelRun;

/// The argument, among evenly spaced ones, that makes `score` greatest.
double bestOf(double least, double most, int tries, const std::function<double(double)>& score) {
  std::pair best(-HUGE_VAL, least);
  for (int index = 0; index <= tries; ++index) {
    const double value = std::lerp(least, most, 1.0 * index / tries);
    best = std::max(best, std::pair(score(value), value));
  }
  return best.second;
}

/// The least-squares fit of `a` as a multiple of `b`.
struct Fit {
  double ab = 0, aa = 0, bb = 0;

  void add(double a, double b) { ab += a * b, aa += a * a, bb += b * b; }
  double correlation() const { return ab / std::sqrt(aa * bb); }
  double ratio() const { return ab / bb; }
};

TEST(Williamson2, ConvergesWithTheFortranModelsError) {
  double coarser = 0;
  for (const auto& [nxp, fortran] : {std::pair{12, 0.0}, {24, 6.8e-5}, {48, 1.8e-5}, {96, 0.0}}) {
    const double error = tests::williamsonError<double>(chooseDevice("auto"), nxp);
    const double single = tests::williamsonError<float>(chooseDevice("auto"), nxp);
    std::printf("NXP %d: %.2e (fp32 %.2e), order %.2f\n", nxp, error, single,
                coarser > 0 ? std::log2(coarser / error) : NAN);
    EXPECT_TRUE(coarser == 0 || std::log2(coarser / error) > 1.5);
    EXPECT_TRUE(fortran == 0 || std::max(error, single) < 1.5 * fortran);
    coarser = error;
  }
}

/// It has no exact solution, so each size is compared with the finest, by a few harmonics of its surface on day 15.
TEST(Williamson5, ConvergesTowardsAFinerRun) {
  const auto harmonics = [](int nxp) {
    ModelRun<float> run(chooseDevice("auto"), {loadCase("williamson-5"), nxp});
    const std::vector<float> surface = run.days(15).field("surface_height");
    std::printf("NXP %d: the surface spans %.0f to %.0f m\n", nxp, tests::rangeOf(surface).first,
                tests::rangeOf(surface).second);
    const Mesh mesh = icosahedralMesh(nxp);
    std::vector<std::complex<double>> sums;
    for (unsigned m = 1; m <= 4; ++m) {
      for (unsigned n = m; n <= 10; ++n) {
        std::complex<double>& sum = sums.emplace_back();
        for (std::size_t cell = 0; cell < surface.size(); ++cell) {
          const Vector3 place = mesh.cells[cell].centre;
          sum += mesh.cells[cell].area * surface[cell] * std::sph_legendre(n, m, std::acos(place.z))
                 * std::polar(1.0, m * longitudeOf(place) * kDegree);
        }
      }
    }
    return sums;
  };
  const auto finest = harmonics(96);
  const auto distance = [&](int nxp) {
    const auto coarse = harmonics(nxp);
    double sum = 0;
    for (std::size_t index = 0; index < finest.size(); ++index) sum += std::norm(coarse[index] - finest[index]);
    return std::sqrt(sum);
  };
  const double gain = distance(24) / distance(48);
  std::printf("NXP 48 is %.1f times nearer to NXP 96 than NXP 24 is\n", gain);
  EXPECT_GT(gain, 2);
}

TEST(Refinement, ReflectsUnderFivePercentOfAWave) {
  for (const bool startsInFineCells : {true, false}) {
    for (int halvings = 1; halvings <= kMaxHalvings; ++halvings) {
      const double echo = tests::reflection(chooseDevice("auto"), 24, halvings, startsInFineCells);
      std::printf("%d halvings, %s: %.2f%%\n", halvings, startsInFineCells ? "fine to coarse" : "coarse to fine",
                  100 * echo);
      EXPECT_LT(echo, 0.05);
    }
  }
}

/// The gravest gravity wave of a horizontal wavenumber under the gravity-wave case's lid, by shooting from the ground
/// through the linear, compressible equations for displacement and pressure.
double linearFrequency(double wavenumber) {
  constexpr double kN = 0.01, kLid = 10000, kSteps = 2000;
  const Planet air;
  const double g = air.gravity, scale = g * g / (kN * kN * air.heatCapacity);
  const auto lidDisplacement = [&](double omega) {
    double lift = 0, pressure = 1, density = 1;
    for (double z = kLid / kSteps / 2; z < kLid; z += kLid / kSteps) {
      const double soundSquared = air.gamma() * air.gasConstant * (scale + (300 - scale) * std::exp(kN * kN * z / g));
      lift += kLid / kSteps
              * (g / soundSquared * lift
                 + (wavenumber * wavenumber / (omega * omega) - 1 / soundSquared) * pressure / density);
      pressure += kLid / kSteps * (density * (omega * omega - kN * kN) * lift - g / soundSquared * pressure);
      density *= 1 - kLid / kSteps * (kN * kN / g + g / soundSquared);
    }
    return lift;
  };
  const double boussinesq = kN * wavenumber / std::hypot(wavenumber, std::numbers::pi / kLid);
  return bestOf(0.9 * boussinesq, 1.05 * boussinesq, 1500,
                [&](double omega) { return -std::abs(lidDisplacement(omega)); });
}

/// The vertical wind is split into Legendre polynomials about the drifting centre; each has one wavelength.
TEST(GravityWave, EachWavelengthMovesAtItsLinearSpeed) {
  const Case setup = loadCase("gravity-wave");
  const double radius = setup.planet.radius;
  ModelRun<float> run(chooseDevice("auto"), {setup});
  constexpr std::array kDegrees{4U, 8U, 12U, 16U};
  const Mesh mesh = icosahedralMesh(setup.nxp);
  std::vector<std::pair<double, std::array<double, kDegrees.size()>>> history;
  std::vector<float> wind;
  while (run.secondsDone() < 3599) {
    wind = run.seconds(60).field("vertical_wind", 4);
    const Vector3 centre = pointAt(0, 120 + 20 * run.secondsDone() / radius / kDegree);
    auto& amplitudes = history.emplace_back(run.secondsDone(), std::array<double, kDegrees.size()>{}).second;
    for (std::size_t cell = 0; cell < wind.size(); ++cell) {
      const double cosine = std::clamp(dot(run.centre(cell), centre), -1.0, 1.0);
      for (std::size_t n = 0; n < kDegrees.size(); ++n)
        amplitudes[n] += wind[cell] * std::legendre(kDegrees[n], cosine) * mesh.cells[cell].area;
    }
  }
  for (std::size_t n = 0; n < kDegrees.size(); ++n) {
    const auto correlation = [&](double omega) {
      Fit fit;
      for (const auto& [seconds, amplitudes] : history) fit.add(amplitudes[n], std::sin(omega * seconds));
      return fit.correlation();
    };
    const double wavenumber = std::sqrt(kDegrees[n] * (kDegrees[n] + 1.0)) / radius;
    const double omega = bestOf(1e-3, 1e-2, 9000, correlation), theory = linearFrequency(wavenumber);
    std::printf("wavelength %.1f km: %.2f m/s, theory %.2f; correlation %.3f\n", 2e-3 * std::numbers::pi / wavenumber,
                omega / wavenumber, theory / wavenumber, correlation(omega));
    EXPECT_NEAR(omega / theory, 1, 0.03);
    EXPECT_GT(correlation(omega), 0.95);
  }
}

/// The steady linear vertical wind over the mountain-wave case's ridge, with its vertical wavelengths times `stretch`.
class LeeWave {
 public:
  static constexpr double kWind = 20, kHeight = 200, kWidth = 6000, kScaleHeight = 287 * 300 / 9.80616;
  static constexpr double kCutOffSquared =
      9.80616 * 9.80616 / (1004.5 * 300 * kWind * kWind) - 0.25 / (kScaleHeight * kScaleHeight);

  static double at(double x, double z, double stretch) {
    constexpr double kStep = 0.1 / kWidth;
    std::complex<double> sum;
    for (double k = kStep / 2; k < 6 / kWidth; k += kStep) {
      const std::complex<double> m = std::sqrt(std::complex(kCutOffSquared - k * k)) / stretch;
      sum += k * std::exp(-k * k * kWidth * kWidth / 4 + std::complex(0.0, 1.0) * (k * x + m * z));
    }
    return -kWind * kHeight * kWidth * kStep / std::sqrt(std::numbers::pi) * std::exp(z / (2 * kScaleHeight))
           * sum.imag();
  }
};

TEST(MountainWave, StandsStillWithItsLinearWavelength) {
  const Case setup = loadCase("mountain-wave");
  ModelRun<float> run(chooseDevice("auto"), {setup});
  std::array<double, 2> shifts{};
  for (const int half : {0, 1}) {
    const std::vector<float> wind = run.seconds(half == 0 ? 5400 : 1800).volume("vertical_wind");
    const auto fit = [&](double stretch, double shift) {
      Fit sums;
      for (std::size_t cell = 0; cell < run.cells(); ++cell) {
        const double x = (longitudeOf(run.centre(cell)) - 100) * kDegree * setup.planet.radius;
        if (std::abs(latitudeOf(run.centre(cell))) > 2 || std::abs(x) > 25000) continue;
        for (int level = 1; run.facts().levelHeights[level] < 10000; ++level)
          sums.add(0.01 * wind[level * run.cells() + cell],
                   LeeWave::at(x - shift, run.facts().levelHeights[level], stretch));
      }
      return sums;
    };
    const double stretch = bestOf(0.8, 1.2, 80, [&](double value) { return fit(value, 0).correlation(); });
    shifts[half] = bestOf(-2000, 2000, 80, [&](double value) { return fit(1, value).correlation(); });
    const double theory = 2e-3 * std::numbers::pi / std::sqrt(LeeWave::kCutOffSquared);
    std::printf(
        "after %.0f s: wavelength %.2f km, theory %.2f; amplitude %.2f of theory; correlation %.3f; %.0f m downwind\n",
        run.secondsDone(), stretch * theory, theory, fit(1, 0).ratio(), fit(1, 0).correlation(), shifts[half]);
    EXPECT_NEAR(stretch, 1, 0.05);
    EXPECT_NEAR(fit(1, 0).ratio(), 1, 0.2);
    EXPECT_GT(fit(1, 0).correlation(), 0.9);
  }
  // Against the air it moves upwind at the wind's own speed.
  EXPECT_LT(std::abs(shifts[1] - shifts[0]) / 1800, 0.01 * LeeWave::kWind);
}

TEST(RestingMountain, StaysAtRestForSixDays) {
  ModelRun<double> run(chooseDevice("auto"), {loadCase("resting-mountain")});
  double fastest = 0;
  for (int quarter = 0; quarter < 24; ++quarter)
    fastest = std::max({fastest, run.days(0.25).metric("max_wind"), run.metric("max_w")});
  std::printf("fastest wind %.1e m/s\n", fastest);
  EXPECT_LT(fastest, 1e-8);
}

}  // namespace
}  // namespace isobar::engine::olam
