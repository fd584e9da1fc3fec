#pragma once

#include "engine/exec/executor.h"
#include "engine/olam/model.h"

namespace isobar::engine::olam {

/// Throws InputError, with what is needed and the largest NXP that fits, if the model would not fit.
template <class Real>
void requireMemory(const Executor& executor, const ModelOptions& options, int stride);

}  // namespace isobar::engine::olam
