#pragma once

#include "engine/custom/compiler.h"

namespace isobar::engine::custom {

/// Compiles the jobs on every core, without their PTX. An entry is empty if the compiler itself died on it.
///
/// NVRTC's front end admits one thread of a process at a time, so the jobs go to forked processes, which touch
/// nothing of CUDA but its compilers. They must already be loaded, and no other thread may be compiling.
std::vector<std::optional<Binary>> compileAll(const Description& description, const std::vector<CompileJob>& jobs);

}  // namespace isobar::engine::custom
