#pragma once

// The PTX that a checked build holds besides the user's own.

#include <map>

#include "engine/custom/offence.h"

namespace isobar::engine::custom {

/// What a module may touch, and so what its routines must allow.
struct ModuleMemory {
  std::string target;
  AddressRange arrays;
  std::map<std::string, Variable> variables;
  std::uint64_t dynamicAlignment = 1;
  bool usesReservedShared = false;  ///< Cooperative groups keep their scratch there.
};

/// They come before the module's own declarations, and the routines after its functions.
std::string routineDeclarations(const ModuleMemory& memory);
std::string routines(const ModuleMemory& memory);

/// isobar_FUNCTION: a malloc that notes what it gives, or a free that tests what it is given.
std::string heapStandIn(const std::string& function, bool takesAlignment);

/// Leaves the end of the block's shared memory in the register `end`.
std::string findSharedEnd(std::string_view end, std::string_view spare);

}  // namespace isobar::engine::custom
