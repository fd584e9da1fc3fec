#pragma once

#include "engine/custom/code_library.h"

namespace isobar::engine::custom {

/// Launches `code` once, as the kernel would be in `shape`, and waits. The arrays are left as it wrote them.
std::optional<Offence> launchChecked(Executor& executor, KernelSpec spec, const BlockShape& shape,
                                     const CheckedCode& code, const Arguments& arguments);

}  // namespace isobar::engine::custom
