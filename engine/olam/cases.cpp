#include "engine/olam/case.h"

namespace isobar::engine::olam {
namespace {

/// One level of the balanced jet of Ullrich, Melvin, Jablonowski and Staniforth (2014), in its deep form, with K = 3.
class JetLayer {
 public:
  JetLayer(const Planet& planet, double height) : planet_(planet), scale_(planet.scaleAt(height)) {
    constexpr double kEquator = 310;
    constexpr double kPole = 240;
    constexpr double kMean = (kEquator + kPole) / 2;
    constexpr double kLapseRate = 0.005;
    constexpr double kB = (kMean - kPole) / (kMean * kPole);
    constexpr double kC = 5 * (kEquator - kPole) / (2 * kEquator * kPole);
    const double y = height * planet.gravity / (2 * planet.gasConstant * kMean);
    const double decay = std::exp(-y * y);
    tau1_ = std::exp(kLapseRate * height / kMean) / kMean + kB * (1 - 2 * y * y) * decay;
    tau2_ = kC * (1 - 2 * y * y) * decay;
    integral2_ = kC * height * decay;
  }

  Air operator()(Vector3 point) const {
    const double c = scale_ * std::sqrt(point.x * point.x + point.y * point.y);
    const double temperature = 1 / (scale_ * scale_ * (tau1_ - tau2_ * c * c * c * (1 - 0.6 * c * c)));
    const double arm = planet_.radius * c;
    const double forcing = planet_.gravity / planet_.radius * 3 * integral2_ * temperature * c * c * (1 - c * c);
    const double spin = planet_.rotation * arm;
    return {temperature, std::sqrt(spin * spin + arm * forcing) - spin};
  }

 private:
  Planet planet_;
  double scale_;
  double tau1_;
  double tau2_;
  double integral2_;
};

/// The jet with a 1 m/s bump of zonal wind at 20 E, 40 N, a tenth of the planet's radius wide and 15 km deep.
Layer triggeredJet(const Planet& planet, double height) {
  const double z = height / 15000;
  const double amplitude = z < 1 ? 1 - 3 * z * z + 2 * z * z * z : 0;
  return [jet = JetLayer(planet, height), centre = pointAt(40, 20), amplitude](Vector3 point) {
    constexpr double kRadians = 0.1;
    Air air = jet(point);
    if (dot(point, centre) > std::cos(kRadians)) {
      const double r = angleBetween(point, centre) * kDegree / kRadians;
      air.zonalWind += amplitude * std::exp(-r * r);
    }
    return air;
  };
}

}  // namespace

std::vector<Case> builtInCases() {
  const Planet earth;
  const auto reference = [earth](double height) { return JetLayer(earth, height)(pointAt(35, 0)).temperature; };
  return {
      {.name = "baroclinic-wave",
       .layerAt = [earth](double height) { return triggeredJet(earth, height); },
       .referenceTemperature = reference},
      {.name = "steady-jet",
       .isSteady = true,
       .layerAt = [earth](double height) { return Layer(JetLayer(earth, height)); },
       .referenceTemperature = reference},
  };
}

}  // namespace isobar::engine::olam
