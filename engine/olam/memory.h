#pragma once

#include "engine/exec/executor.h"
#include "engine/mesh/mesh.h"

namespace isobar::engine::olam {

/// Values in the block of work arrays: what a stage derives from the state.
std::size_t workValues(MeshCounts counts, int stride);

/// Throws InputError, with what is needed and the largest NXP that fits, if the model would not fit.
template <class Real>
void requireMemory(const Executor& executor, int nxp, int levels, int stride);

}  // namespace isobar::engine::olam
