#pragma once

#include <vector>

#include "engine/olam/site.h"
#include "engine/olam/vertical_grid.h"

namespace isobar::engine::olam {

struct BalancedLevel {
  double density = 0;  ///< With any vapour.
  double heat = 0;     ///< Density times potential temperature.
  double pressure = 0;
};

/// The case's column at a point, such that the vertical momentum equation, as the model discretises it, is in
/// balance. The lift of a zonal wind, from rotation and curvature, is part of that balance. It reaches down to sea
/// level, whatever the terrain. The site is left at the point.
std::vector<BalancedLevel> balancedColumn(const Case& setup, const VerticalGrid& grid, Site& site, Vector3 point);

/// The dry, resting column that the state is measured from.
std::vector<BalancedLevel> referenceColumn(const Case& setup, const VerticalGrid& grid);

}  // namespace isobar::engine::olam
