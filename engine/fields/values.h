#pragma once

#include "engine/fields/netcdf_file.h"

namespace isobar::engine::fields {

/// What the stored numbers mean by the CF conventions: unpacked by scale and offset, and NaN where they are a fill
/// value, a missing value, outside the valid range or infinite.
std::vector<double> readValues(const NetcdfFile& file, const NetcdfVariable& variable, const Slab& slab);

inline std::vector<double> readValues(const NetcdfFile& file, const NetcdfVariable& variable) {
  return readValues(file, variable, Slab::whole(variable));
}

}  // namespace isobar::engine::fields
