#pragma once

#include "engine/fields/grid.h"

namespace isobar::engine::fields {

/// A variable's levels, lowest first.
struct LevelAxis {
  std::vector<double> values;        ///< Heights in m, pressures in hPa, or whatever else the file has.
  std::string unit;                  ///< Empty when they are only numbers.
  std::vector<std::size_t> sources;  ///< The index of each in the file.
};

/// By its name, or by the attributes of its coordinate.
bool isVertical(const NetcdfFile& file, const NetcdfDimension& dimension);

/// Levels with no coordinate are numbered from 1.
LevelAxis readLevels(const NetcdfFile& file, const Grid& grid, const NetcdfVariable& variable,
                     const NetcdfDimension& dimension);

/// Equal to within the rounding of single precision.
bool areSameLevels(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace isobar::engine::fields
