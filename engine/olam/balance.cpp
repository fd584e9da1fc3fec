#include "engine/olam/balance.h"

namespace isobar::engine::olam {

std::vector<BalancedLevel> balancedColumn(const Case& setup, const VerticalGrid& grid, std::span<const Air> air,
                                          double cosLatitude) {
  const Planet& planet = setup.planet;
  const double r = planet.gasConstant;
  // The downward force on a unit mass of `level`, as felt at `face`.
  const auto weight = [&](int level, int face) {
    const double u = air[level].zonalWind;
    const double lift = u * (2 * planet.rotation * cosLatitude + u / (planet.radius + grid.centre(level)));
    return planet.gravityAt(grid.top(face)) - lift;
  };

  std::vector<BalancedLevel> column(grid.levels());
  double pressure = setup.surfacePressure * std::exp(-planet.gravity * grid.centre(0) / (r * air[0].temperature));
  for (int k = 0;; ++k) {
    const double heat = planet.standardPressure / r * std::pow(pressure / planet.standardPressure, 1 / planet.gamma());
    column[k] = {pressure / (r * air[k].temperature), heat, pressure};
    if (k + 1 == grid.levels()) return column;
    const double below = grid.spacing(k) * grid.lowerShare(k);
    const double above = grid.spacing(k) - below;
    pressure = (pressure - below * weight(k, k) * column[k].density)
               / (1 + above * weight(k + 1, k) / (r * air[k + 1].temperature));
  }
}

std::vector<BalancedLevel> referenceColumn(const Case& setup, const VerticalGrid& grid) {
  std::vector<Air> air(grid.levels());
  for (int k = 0; k < grid.levels(); ++k) air[k].temperature = setup.referenceTemperature(grid.centre(k));
  return balancedColumn(setup, grid, air, 0);
}

}  // namespace isobar::engine::olam
