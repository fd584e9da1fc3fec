#pragma once

#include <functional>

#include "engine/fields/calendar.h"
#include "engine/fields/netcdf_file.h"

namespace isobar::engine::fields {

/// The times of one file's records.
struct TimeAxis {
  enum class Kind { Numbered, Elapsed, Dated };

  std::string dimension;  ///< Empty when the whole file is of one time.
  Kind kind = Kind::Numbered;
  Calendar calendar = Calendar::Standard;
  std::vector<double> seconds;  ///< Of each record: instants if dated, and NaN for one that was never finished.
  std::string remark;           ///< Why times that the file gives could not be used.
};

/// One for each dimension of time; or one with no dimension; or none. `isPlace` says which dimensions are the mesh's.
std::vector<TimeAxis> readTimeAxes(const NetcdfFile& file, const std::function<bool(const NetcdfDimension&)>& isPlace);

/// Labels, as precise as telling the times apart needs, or to the millisecond.
std::vector<std::string> timeLabels(const TimeAxis& axis, bool withMilliseconds = false);

}  // namespace isobar::engine::fields
