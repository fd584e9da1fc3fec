#include "engine/exec/executor.h"

#include <fmt/format.h>

#include "engine/core/error.h"
#include "engine/exec/backends.h"

namespace isobar::engine {

std::string shapeText(BlockShape shape) {
  return shape.y == 1 ? std::to_string(shape.x) : fmt::format("{}x{}", shape.x, shape.y);
}

std::unique_ptr<Executor> Executor::create(const Device& device) {
#if ISOBAR_HAS_CUDA
  if (device.backend == Backend::Cuda) return makeCudaExecutor(device);
#endif
  return makeCpuExecutor(device);
}

Kernel& Executor::addKernel(KernelSpec spec) {
  Kernel& added = kernels_.emplace_back(Kernel{.spec = std::move(spec)});
  load(added);
  setShape(added, added.spec.defaultShape);
  return added;
}

Kernel& Executor::kernel(std::string_view name) {
  std::vector<std::string_view> names;
  for (Kernel& candidate : kernels_) {
    if (!candidate.spec.tunable) continue;
    if (candidate.spec.name == name) return candidate;
    names.push_back(candidate.spec.name);
  }
  throw InputError(fmt::format("There is no kernel '{}'; the kernels are {}.", name, fmt::join(names, ", ")));
}

void Executor::setShape(Kernel& kernel, BlockShape shape) const {
  LaunchPlan planned = plan(kernel, shape);
  if (!planned.refusal.empty()) {
    throw InputError(fmt::format("{} cannot run with a {} of {}: {}.", kernel.spec.name, isGpu() ? "block" : "tile",
                                 shapeText(shape), planned.refusal));
  }
  kernel.shape = shape;
  kernel.plan = std::move(planned);
}

void Executor::launch(const Kernel& kernel, const void* arguments) {
  if (observer_) observer_->beforeLaunch(kernel);
  const std::span<const ThreadSpan> threads = run(kernel, arguments);
  if (observer_) observer_->afterLaunch(kernel, threads);
}

}  // namespace isobar::engine
