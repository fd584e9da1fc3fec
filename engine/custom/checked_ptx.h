#pragma once

#include "engine/custom/offence.h"

namespace isobar::engine::custom {

struct KernelHabits {
  bool mayRecurse = false;    ///< The assembler may not know how much stack it needs.
  bool usesCounters = false;  ///< It uses the result of an integer atomic on global memory, perhaps as an index.
};

struct CheckedPtx {
  std::string text;
  std::string target;  ///< "sm_90"
  KernelHabits habits;
};

/// Rewrites a module so that the kernel `entry` tests each address before it uses it. A thread that would fault, trap
/// or fail an assertion fills in the module's Offence and ends instead. Other kernels are left out.
///
/// Of global memory it may touch `arrays`, whose ends are multiples of 32, the module's variables, and what malloc
/// gives it. Lines are those of `file`, if the module has line information.
CheckedPtx checkedPtx(std::string_view ptx, const std::string& entry, AddressRange arrays, const std::string& file);

}  // namespace isobar::engine::custom
