#include "engine/olam/budgets.h"

#include <algorithm>

#include "engine/mesh/polygons.h"

namespace isobar::engine::olam {

Budgets::Budgets(const std::vector<ColumnSummary>& columns) : leastSurfacePressure(columns.front().surfacePressure) {
  long double sums[3] = {};
  for (const ColumnSummary& column : columns) {
    sums[0] += column.massDeparture;
    sums[1] += column.energy;
    sums[2] += column.tracerMass;
    fastestVerticalWind = std::max<double>(fastestVerticalWind, column.fastestVerticalWind);
    fastestWind = std::max<double>(fastestWind, column.fastestWind);
    leastSurfacePressure = std::min<double>(leastSurfacePressure, column.surfacePressure);
    if (column.seaLevelPressure < columns[lowCell].seaLevelPressure) lowCell = &column - columns.data();
  }
  massDeparture = static_cast<double>(sums[0]);
  energy = static_cast<double>(sums[1]);
  tracerMass = static_cast<double>(sums[2]);
  leastSeaLevelPressure = columns[lowCell].seaLevelPressure;
}

double drift(double now, double first) {
  return now == first ? 0 : std::abs(now - first) / std::max(std::abs(first), std::abs(now));
}

std::vector<Metric> metricsOf(const Case& setup, const Polygons& mesh, double referenceMass, const Budgets& first,
                              const Budgets& now) {
  constexpr double kWaterDensity = 1000;
  const double toKilograms = setup.isShallowWater() ? kWaterDensity : 1;
  const Vector3 low{mesh.centres[3 * now.lowCell], mesh.centres[3 * now.lowCell + 1],
                    mesh.centres[3 * now.lowCell + 2]};
  std::vector<Metric> all;
  if (setup.isShallowWater()) {
    all.push_back({"min_depth", "Least depth", "m", now.leastSurfacePressure});
  } else {
    if (setup.hasTerrain())
      all.push_back(
          {"min_sea_level_pressure_hpa", "Lowest sea-level pressure", "hPa", now.leastSeaLevelPressure / 100});
    all.push_back({"min_surface_pressure_hpa", setup.hasTerrain() ? "Lowest surface pressure" : "Lowest pressure",
                   "hPa", now.leastSurfacePressure / 100});
  }
  all.push_back({"mass_drift", "Mass drift", "",
                 std::abs(now.massDeparture - first.massDeparture) / (referenceMass + first.massDeparture)});
  if (setup.has(kHumidity)) all.push_back({"water_drift", "Water drift", "", drift(now.tracerMass, first.tracerMass)});
  all.push_back({"max_w", "Fastest vertical wind", "m/s", now.fastestVerticalWind});
  all.push_back({"max_wind", "Fastest wind", "m/s", now.fastestWind});
  if (!setup.isShallowWater()) {
    all.push_back({"low_latitude", "Latitude of the low", "°N", latitudeOf(low)});
    all.push_back({"low_longitude", "Longitude of the low", "°E", longitudeOf(low)});
  }
  all.push_back({"mass", "Mass", "kg", toKilograms * (referenceMass + now.massDeparture)});
  all.push_back({"energy", "Energy", "J", toKilograms * now.energy});
  return all;
}

}  // namespace isobar::engine::olam
