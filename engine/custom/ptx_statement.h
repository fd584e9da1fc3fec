#pragma once

// As much of PTX's grammar as it takes to put new statements between the old ones.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include "engine/core/words.h"

namespace isobar::engine::custom {

/// A directive, an instruction, a label or a brace, without comments. A function's heading is one statement.
std::vector<std::string> splitPtx(std::string_view ptx);

struct Instruction {
  std::string guard;                  ///< "%p1" or "!%p1"; empty if it always runs.
  std::vector<std::string> opcode;    ///< "ld", "global", "f32"
  std::vector<std::string> operands;  ///< Without spaces.

  explicit Instruction(std::string_view statement);
  bool has(std::string_view part) const;
};

enum class Space : std::uint8_t { Generic, Global, Shared, Local, Constant };

/// The state space that a word such as "shared::cta" names.
std::optional<Space> spaceNamed(std::string_view word);
std::string_view nameOf(Space space);
/// The size of a type such as "f16x2" in bits, or 0 for any other word.
int bitsOfType(std::string_view word);
/// Of a whole opcode or declaration: the size of its type, times the length of its vector.
std::uint64_t bytesOfType(const std::vector<std::string>& words);

struct Variable {
  std::string name;
  Space space;
  std::uint64_t alignment;
  std::uint64_t bytes;  ///< Rounded up to the alignment, as far as the compiler may widen a load.
};

/// What a statement declares in global, shared, local or constant memory.
std::vector<Variable> variablesOf(std::string_view statement);

/// The name in a function's heading, or nothing for another directive.
std::string functionNamed(std::string_view directive);

}  // namespace isobar::engine::custom
