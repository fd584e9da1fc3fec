#pragma once

#include <span>
#include <vector>

#include "engine/olam/case.h"
#include "engine/olam/vertical_grid.h"

namespace isobar::engine::olam {

struct BalancedLevel {
  double density = 0;
  double heat = 0;  ///< Density times potential temperature.
  double pressure = 0;
};

/// The column with the given air whose vertical momentum equation, as the model discretises it, is in balance.
/// The lift of a zonal wind, from rotation and curvature, is part of that balance.
std::vector<BalancedLevel> balancedColumn(const Case& setup, const VerticalGrid& grid, std::span<const Air> air,
                                          double cosLatitude);

/// The resting column that the state is measured from.
std::vector<BalancedLevel> referenceColumn(const Case& setup, const VerticalGrid& grid);

}  // namespace isobar::engine::olam
