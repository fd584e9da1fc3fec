#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "engine/exec/elements.h"

namespace isobar::engine {

/// A type of the user's numbers.
struct NumberType {
  std::string_view name;     ///< NumPy's: "float32".
  std::string_view cName;    ///< "float"
  std::string_view npyCode;  ///< "f4"
  std::size_t bytes;
  Elements elements;
  /// Returns false, and stores nothing, if the type cannot hold the value.
  bool (*store)(void* to, double value);
  double (*load)(const void* from);
};

std::span<const NumberType> numberTypes();

/// By NumPy's name or C's; null if there is none.
const NumberType* findNumberType(std::string_view name);

}  // namespace isobar::engine
