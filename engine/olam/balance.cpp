#include "engine/olam/balance.h"

namespace isobar::engine::olam {
namespace {

std::vector<BalancedLevel> integrateUpwards(const Planet& planet, const VerticalGrid& grid, const std::vector<Air>& air,
                                            double hectopascals, double cosLatitude) {
  const double r = planet.gasConstant;
  // The downward force on a unit mass of `level`, as felt at `face`.
  const auto weight = [&](int level, int face) {
    const double u = air[level].zonalWind;
    const double lift =
        u * (2 * planet.rotation * cosLatitude + u / (planet.radius * planet.scaleAt(grid.centre(level))));
    return planet.gravityAt(grid.top(face)) - lift;
  };

  std::vector<BalancedLevel> column(grid.levels());
  double pressure = 100 * hectopascals * std::exp(-planet.gravity * grid.centre(0) / (r * air[0].temperature));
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

}  // namespace

std::vector<BalancedLevel> balancedColumn(const Case& setup, const VerticalGrid& grid, Site& site, Vector3 point) {
  site.moveTo(point);
  std::vector<Air> air(grid.levels());
  for (int k = 0; k < grid.levels(); ++k)
    air[k] = {site(kAirTemperature, grid.centre(k)), site(kEastwardWind, grid.centre(k))};
  return integrateUpwards(setup.planet, grid, air, site(kPressureAtZero), std::hypot(point.x, point.y));
}

std::vector<BalancedLevel> referenceColumn(const Case& setup, const VerticalGrid& grid) {
  Site site(setup);
  site.moveTo(pointAt(35, 0));
  if (setup.isShallowWater()) {
    const double depth = std::max(site(kWaterSurface), 1.0);
    return {{depth, depth, setup.planet.gravity * depth * depth / 2}};
  }
  std::vector<Air> air(grid.levels());
  for (int k = 0; k < grid.levels(); ++k)
    air[k].temperature =
        site(setup.has(kReferenceTemperature) ? kReferenceTemperature : kAirTemperature, grid.centre(k));
  return integrateUpwards(setup.planet, grid, air, site(kPressureAtZero), 0);
}

}  // namespace isobar::engine::olam
