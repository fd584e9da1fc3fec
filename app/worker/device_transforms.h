#pragma once

#include <memory>

#include "engine/exec/executor.h"
#include "profiler/inspect/zonal_waves.h"

namespace isobar::app {

/// The transforms of a live run's queries, on the run's own device, so that their kernels are in its timeline.
class DeviceTransforms {
 public:
  explicit DeviceTransforms(engine::Executor& executor) : executor_(executor) {}

  /// Throws InputError if the device cannot have the plan; the run is none the worse.
  std::vector<float> run(const engine::fft::Problem& problem, profiler::Band band, const std::vector<float>& input);

 private:
  struct Plan;

  engine::Executor& executor_;
  std::vector<std::shared_ptr<Plan>> plans_;
};

}  // namespace isobar::app
