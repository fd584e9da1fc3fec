#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "engine/exec/executor.h"
#include "engine/exec/noise.h"

namespace isobar::engine {

struct TimingPlan {
  double sampleSeconds = 5e-3;  ///< A sample is enough calls, back to back, to last this long.
  double budgetSeconds = 0.5;   ///< After five samples of each, sampling goes on for this long,
  double quietEnough = 0;       ///< except for contenders whose noise is already below this,
  double hopelessSeconds = std::numeric_limits<double>::infinity();  ///< and one slower than this gets only two.
};

/// The one timing harness. Each contender queues work on `executor`, whose own clock times it. All are warmed up and
/// then sampled in turn, so that drift in the clocks hits them alike. Caches are warm: as repeated calls leave them.
std::vector<Timing> timeInterleaved(Executor& executor, const std::vector<std::function<void()>>& contenders,
                                    const TimingPlan& plan = {});

}  // namespace isobar::engine
