#pragma once

// What a PTX instruction does to memory.

#include "engine/custom/ptx_statement.h"

namespace isobar::engine::custom {

/// checks.ptx knows these by their numbers.
enum class Deed : std::uint8_t { None, Read, Write, Update, Free, Trap, Assert };

struct Access {
  Deed deed;
  Space space;
  std::string base;    ///< A register, a variable or a number.
  std::string offset;  ///< A constant expression.
  std::uint64_t alignment;
  /// Where the size is not simply the alignment: statements that put it in %isobar_bytes. 0 means no access.
  std::string sizing;
  bool mayExceedAlignment = false;
};

/// Empty for an instruction that touches no memory, or none that can be checked. `isPredicate` tells whether the
/// fourth operand is a predicate.
std::vector<Access> accessesOf(const Instruction& instruction, bool isPredicate);

/// Whether a loop could use it to wait for another thread.
bool mayWait(const Instruction& instruction);

}  // namespace isobar::engine::custom
