#pragma once

#include "engine/olam/planet.h"

namespace isobar::engine::olam {

struct Air {
  double temperature = 0;  ///< Virtual, in K.
  double zonalWind = 0;    ///< m/s
};

/// One level of the balanced jet of Ullrich, Melvin, Jablonowski and Staniforth (2014), with K = 3.
class JetLayer {
 public:
  JetLayer(const Planet& planet, double height);
  Air at(double cosLatitude) const;

 private:
  Planet planet_;
  double scale_;
  double tau1_;
  double tau2_;
  double integral2_;
};

}  // namespace isobar::engine::olam
