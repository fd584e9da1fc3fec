#pragma once

#include "engine/exec/executor.h"

namespace isobar::engine {

/// Queues a copy within the GPU's memory, and returns what fetches that copy on a stream of its own. Returns an empty
/// function if the GPU has no room.
Deferred setAsideOnGpu(int gpu, const float* from, std::size_t count);

}  // namespace isobar::engine
