#pragma once

#include "engine/workload/workload.h"

namespace isobar::app {

/// How near the model's step comes to the memory's limit, and what tracing costs it. Empty on a CPU.
std::vector<engine::BenchResult> benchModelLimits(const engine::Device& device);

}  // namespace isobar::app
