#pragma once

// What the profiler knows of a workload that runs the user's code, beyond what it knows of any.

#include "engine/core/error.h"
#include "engine/workload/workload.h"

namespace isobar::engine {

/// A shape's checked launch stopped the kernel short of a fault. The device is unharmed, and the shape gets no code.
struct OffenceError : RunError {
  using RunError::RunError;
};

class UserCode : public Workload {
 public:
  /// Puts back the counters that a launch has advanced. Another launch would index past its arrays with them.
  virtual void resetCounters() = 0;
};

/// For a launch besides those that a step makes, after which the same kernel is launched again.
inline void launchExtra(Executor& executor, Workload& workload, const Kernel& kernel, const void* arguments) {
  executor.launch(kernel, arguments);
  if (auto* own = dynamic_cast<UserCode*>(&workload)) own->resetCounters();
}

}  // namespace isobar::engine
