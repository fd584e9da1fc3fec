#pragma once

#include "engine/workload/workload.h"

namespace isobar::engine::transfer {

/// Each kind of memory in each direction against size, the round trips, and a step's overlap against its chunks.
void studyLink(const Device& device, const Settings& settings, const std::function<void(const Curve&)>& sink);

std::vector<BenchResult> benchLink(const Device& device, unsigned seed);

}  // namespace isobar::engine::transfer
