#pragma once

#include "engine/exec/executor.h"

namespace isobar::engine {

/// The most that a GPU was measured to do in a second.
struct Ceilings {
  double bytes = 0;  ///< Read and written, by a copy of up to 512 MiB.
  double fp32Flops = 0;
  double fp64Flops = 0;
};

/// Takes about a tenth of a second. The executor is a GPU's.
Ceilings measureCeilings(Executor& executor);

}  // namespace isobar::engine
