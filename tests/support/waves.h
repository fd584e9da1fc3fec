#pragma once

// Measures the model's waves against exact and linear solutions.

#include <fmt/core.h>

#include "tests/support/model_run.h"

namespace isobar::tests {

/// Day 5's relative error of depth.
template <class Real>
double williamsonError(const engine::Device& device, int nxp) {
  return ModelRun<Real>(device, {engine::olam::loadCase("williamson-2"), nxp}).days(5).finalMetric("l2_error");
}

/// The linear solution for a low Gaussian mound on still, shallow water, as a sum of Legendre polynomials.
class RingWave {
 public:
  explicit RingWave(double width) {
    constexpr int kPoints = 2000;
    for (unsigned n = 0; n < 8 / width; ++n) {
      double sum = 0;
      for (int point = 0; point < kPoints; ++point) {
        const double r = 5 * width * (point + 0.5) / kPoints;
        sum += std::exp(-r * r / (width * width)) * std::legendre(n, std::cos(r)) * std::sin(r);
      }
      weights_.push_back((n + 0.5) * sum * 5 * width / kPoints);
    }
  }

  /// At an angle from the mound, when the ring has gone the angle `travelled`.
  double at(double r, double travelled) const {
    double sum = 0;
    for (unsigned n = 0; n < weights_.size(); ++n)
      sum += weights_[n] * std::legendre(n, std::cos(r)) * std::cos(std::sqrt(n * (n + 1.0)) * travelled);
    return sum;
  }

 private:
  std::vector<double> weights_;
};

/// A ring, three coarse cells in half-width, meets a border 75 degrees from its start. Returns the largest departure
/// from the exact solution behind it, while any echo passes, over the ring's height at the border.
inline double reflection(const engine::Device& device, int nxp, int halvings, bool startsInFineCells) {
  using engine::kDegree;
  const double width = 3 * 7142.0 / 6371.22 / nxp;
  engine::olam::Case setup = engine::olam::parseCase(
      fmt::format("[planet]\nrotation = 0\n[initial]\ncentre = [20, 50]\nsurface = '8000 + exp(-(r / {})^2)'", width),
      "ring");
  setup.regions = {startsInFineCells ? engine::RefinedRegion{setup.centre, 75, halvings}
                                     : engine::RefinedRegion{-1 * setup.centre, 100, halvings}};
  ModelRun<double> run(device, {setup, nxp});
  const double radiansPerSecond = std::sqrt(setup.planet.gravity * 8000) / setup.planet.radius;
  const RingWave exact(width);
  double incident = 0;
  for (int degrees = 55; degrees < 95; ++degrees)
    incident = std::max(incident, exact.at(75 * kDegree, degrees * kDegree));

  double echo = 0;
  for (int degrees = 100; degrees <= 130; degrees += 5) {
    const std::vector<double> rise =
        run.seconds(degrees * kDegree / radiansPerSecond - run.secondsDone()).variables().front();
    std::vector<double> wanted(601);
    for (int tenths = 300; tenths <= 600; ++tenths)
      wanted[tenths] = exact.at(0.1 * tenths * kDegree, run.secondsDone() * radiansPerSecond);
    // The state is measured from the depth at 35 N, 0 E.
    const double reference =
        std::exp(-std::pow(angleBetween(engine::pointAt(35, 0), setup.centre) * kDegree / width, 2));
    for (std::size_t cell = 0; cell < run.cells(); ++cell) {
      const long tenths = std::lround(10 * angleBetween(run.centre(cell), setup.centre));
      if (tenths >= 300 && tenths <= 600) echo = std::max(echo, std::abs(rise[cell] + reference - wanted[tenths]));
    }
  }
  return echo / incident;
}

}  // namespace isobar::tests
