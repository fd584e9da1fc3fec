#pragma once

#include "engine/olam/case.h"
#include "engine/olam/column_summary.h"
#include "engine/workload/workload.h"

namespace isobar::engine::olam {

/// The summaries of all columns, added up.
struct Budgets {
  double massDeparture = 0;
  double energy = 0;
  double tracerMass = 0;
  double fastestVerticalWind = 0;
  double fastestWind = 0;
  double leastSurfacePressure = 0;
  double leastSeaLevelPressure = 0;
  std::size_t lowCell = 0;  ///< Where that is.

  Budgets() = default;
  explicit Budgets(const std::vector<ColumnSummary>& columns);
};

/// How far a conserved quantity has moved from its first value, as a share of it.
double drift(double now, double first);

std::vector<Metric> metricsOf(const Case& setup, const Polygons& mesh, double referenceMass, const Budgets& first,
                              const Budgets& now);

}  // namespace isobar::engine::olam
