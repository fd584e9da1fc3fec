#pragma once

// What the Fortran OLAM's history files leave unsaid.

#include "engine/fields/netcdf_file.h"

namespace isobar::engine::fields {

bool isOlamHistory(const NetcdfFile& file);

/// In the proleptic Gregorian calendar; NaN if the file gives no date.
double olamInstant(const NetcdfFile& file);

struct OlamVariable {
  const char* name;
  const char* label;
  const char* unit;
  const char* standardName = "";
  bool isOnTopFaces = false;
};

/// Null for one that is not well known.
const OlamVariable* olamVariable(std::string_view name);

}  // namespace isobar::engine::fields
