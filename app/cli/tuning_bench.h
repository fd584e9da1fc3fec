#pragma once

#include "engine/workload/workload.h"

namespace isobar::app {

/// Times a sweep and a whole search of the model, and sets the search's result beside an exhaustive one's.
std::vector<engine::BenchResult> benchTuning(const engine::Device& device);

}  // namespace isobar::app
