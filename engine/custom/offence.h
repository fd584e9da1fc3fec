#pragma once

// What a checked build records in place of a fault. checks.ptx has the same layouts.

#include <array>

#include "engine/custom/ptx_access.h"

namespace isobar::engine::custom {

/// An instruction of the user's kernel, in one 64-bit word.
struct Site {
  Deed deed = Deed::None;
  Space space = Space::Generic;
  std::uint8_t alignment = 1;
  std::uint8_t parameter = 0;  ///< The kernel's parameter that its address comes from, from 1; 0 if that is unknown.
  std::uint16_t offset = 0;    ///< Of the pointer within that parameter.
  std::uint16_t line = 0;      ///< In the source file; 0 if unknown.
};

struct Offence {
  Site site;  ///< With the space that a generic address turned out to be in.
  std::uint64_t address = 0;
  std::uint32_t bytes = 0;
  std::array<std::uint32_t, 3> thread{};
  std::array<std::uint32_t, 3> block{};
};

/// The name of a checked build's Offence, whose deed is None until there has been one.
inline constexpr const char* kOffenceSymbol = "isobar_offence";

struct AddressRange {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
};

struct NamedRange {
  std::string name;
  AddressRange range;
};

/// One sentence. `array` is the one that the address comes from, where that is known.
std::string offenceText(const Offence& offence, const std::optional<NamedRange>& array, const std::string& file);

}  // namespace isobar::engine::custom
