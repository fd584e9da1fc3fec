#pragma once

#include <string>
#include <vector>

#include "engine/exec/executor.h"

namespace isobar::engine::transfer {

/// How long it takes to give the GPU a word and have its answer, by name: a launch, a graph, and a polled queue. Every
/// answer is checked.
std::vector<std::pair<std::string, double>> timeRoundTrips(Executor& gpu);

}  // namespace isobar::engine::transfer
