#pragma once

#include <span>
#include <string>

namespace isobar::engine {

/// "; 'levels' may be meant", if one of the names is within two slips of what was typed, and otherwise nothing.
std::string suggestion(std::string_view typed, std::span<const std::string> names);

}  // namespace isobar::engine
