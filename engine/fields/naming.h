#pragma once

// What a variable is, from its attributes and from the names that models commonly use.

#include "engine/fields/grid.h"
#include "engine/workload/workload.h"

namespace isobar::engine::fields {

/// Its name, label, unit, standard name and sign.
FieldInfo describeVariable(const NetcdfVariable& variable, const Grid& grid, bool hasLevels);

/// Higher for a field that is better to show first.
int interestOf(const FieldInfo& field);

/// Whether two units differ only in spelling, as "m/s" and "m s**-1" do. No units match any.
bool areSameUnits(const std::string& a, const std::string& b);

/// Valid UTF-8 with no control characters, whatever the file held.
std::string plainText(std::string text);

}  // namespace isobar::engine::fields
