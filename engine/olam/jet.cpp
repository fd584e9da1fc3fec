#include "engine/olam/jet.h"

#include <cmath>

namespace isobar::engine::olam {

JetLayer::JetLayer(const Planet& planet, double height) : planet_(planet), scale_(planet.scaleAt(height)) {
  constexpr double kEquator = 310;
  constexpr double kPole = 240;
  constexpr double kMean = (kEquator + kPole) / 2;
  constexpr double kJetLapseRate = 0.005;
  constexpr double kB = (kMean - kPole) / (kMean * kPole);
  constexpr double kC = 5 * (kEquator - kPole) / (2 * kEquator * kPole);
  const double y = height * planet.gravity / (2 * planet.gasConstant * kMean);
  const double decay = std::exp(-y * y);
  tau1_ = std::exp(kJetLapseRate * height / kMean) / kMean + kB * (1 - 2 * y * y) * decay;
  tau2_ = kC * (1 - 2 * y * y) * decay;
  integral2_ = kC * height * decay;
}

Air JetLayer::at(double cosLatitude) const {
  const double c = scale_ * cosLatitude;
  const double temperature = 1 / (scale_ * scale_ * (tau1_ - tau2_ * c * c * c * (1 - 0.6 * c * c)));
  const double arm = planet_.radius * c;
  const double forcing = planet_.gravity / planet_.radius * 3 * integral2_ * temperature * c * c * (1 - c * c);
  const double spin = planet_.rotation * arm;
  return {temperature, std::sqrt(spin * spin + arm * forcing) - spin};
}

}  // namespace isobar::engine::olam
