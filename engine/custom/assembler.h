#pragma once

#include "engine/custom/checked_ptx.h"

namespace isobar::engine::custom {

/// Machine code, lightly optimised, by nvJitLink. Throws CompileError, or RunError if nvJitLink is missing.
std::string assemble(const CheckedPtx& ptx, int mostRegisters);

}  // namespace isobar::engine::custom
