#include "engine/exec/kernel.h"
#include "tests/example/logistic.h"

namespace isobar::engine::logistic {

__global__ void growth(const __grid_constant__ View view) {
  const std::int64_t point = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (point < view.points) grow(view, point);
}

void describeOnGpu(KernelSpec& spec) {
  spec.code = [](const BlockShape&) { return reinterpret_cast<const void*>(growth); };
  spec.defaultShape = {256, 1};
  spec.plan = [items = spec.items](const BlockShape& shape) { return LaunchPlan{(items + shape.x - 1) / shape.x}; };
}

}  // namespace isobar::engine::logistic
