#pragma once

#include <functional>
#include <vector>

#include "engine/exec/executor.h"

namespace isobar::engine {

struct Timing {
  double seconds = 0;  ///< The median time of one call.
  double noise = 0;    ///< The samples' interquartile range over that median.
};

/// The one timing harness. Each contender queues work on `executor`. All are warmed up and then sampled in turn, so
/// that drift in the clocks hits them alike. A sample is enough calls to last 5 ms, ended by a synchronisation, so
/// caches are as warm as repeated calls leave them. Takes about `budgetSeconds`, and at least five samples of each.
std::vector<Timing> timeInterleaved(Executor& executor, const std::vector<std::function<void()>>& contenders,
                                    double budgetSeconds);

}  // namespace isobar::engine
