#include "engine/exec/executor.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/error.h"
#include "engine/exec/backends.h"

namespace isobar::engine {

namespace {

void addUsualAxes(KernelSpec& spec, bool isGpu) {
  const auto add = [&](std::size_t place, const std::string& name, const std::string& fallback,
                       const std::set<int>& stops) {
    if (std::ranges::find(spec.axes, name, &Axis::name) != spec.axes.end()) return;
    Axis axis{name, {}, fallback};
    if (fallback == "auto") axis.values.push_back(fallback);
    for (const int stop : stops) axis.values.push_back(std::to_string(stop));
    spec.axes.insert(spec.axes.begin() + static_cast<std::ptrdiff_t>(place), axis);
  };
  const BlockShape& usual = spec.defaultShape;
  std::set<int> xs{usual.x};
  for (int x = 1; x <= (isGpu ? 32 : 16384); x *= 2) xs.insert(x);
  for (int x = 64; isGpu && x <= 1024; x += 32) xs.insert(x);
  add(0, "x", std::to_string(usual.x), xs);
  if (!isGpu) return;
  if (spec.usesY)
    add(1, "y", std::to_string(usual.y), {usual.y, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256});
  if (!spec.takesArgumentList) add(spec.axes.size(), kCarveout, "auto", {0, 50, 100});
}

/// Why the kernel has no such knobs, or nothing.
std::string checkKnobs(const KernelSpec& spec, const BlockShape& shape) {
  for (const auto& [name, value] : shape.knobs) {
    const auto axis = std::ranges::find(spec.axes, name, &Axis::name);
    if (axis == spec.axes.end() || name == "x" || name == "y") return fmt::format("it has no knob '{}'", name);
    if (std::ranges::count(axis->values, value) == 0)
      return fmt::format("{} is one of {}", name, fmt::join(axis->values, ", "));
  }
  return {};
}

}  // namespace

std::unique_ptr<Executor> Executor::create(const Device& device) {
#if ISOBAR_HAS_CUDA
  if (device.backend == Backend::Cuda) return makeCudaExecutor(device);
#endif
  return makeCpuExecutor(device);
}

Kernel& Executor::addKernel(KernelSpec spec) {
  addUsualAxes(spec, isGpu());
  const Kernel unloaded{.spec = std::move(spec)};
  return kernels_.emplace_back(reshaped(unloaded, unloaded.spec.defaultShape));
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

Kernel Executor::reshaped(const Kernel& kernel, const BlockShape& shape) {
  const auto refuseIf = [&](const std::string& why) {
    if (why.empty()) return;
    throw InputError(fmt::format("{} cannot run with a {} of {}: {}.", kernel.spec.name, isGpu() ? "block" : "tile",
                                 shapeText(shape), why));
  };
  refuseIf(checkKnobs(kernel.spec, shape));
  Kernel changed{.spec = kernel.spec, .shape = shape};
  for (const Axis& axis : kernel.spec.axes) changed.shape = changed.shape.with(axis, shape.valueOf(axis));
  refuseIf(plan(changed, changed.shape).refusal);  // What can be refused without the code is not compiled.
  load(changed);
  changed.plan = plan(changed, changed.shape);
  refuseIf(changed.plan.refusal);
  return changed;
}

void Executor::atFirstLaunch(const std::string& name, const std::function<void()>& step,
                             const std::function<void(const void*)>& visit, bool endsThere) {
  struct Ambush final : LaunchObserver {
    Ambush(Executor& owner, const std::string& kernel, std::function<void(const void*)> action)
        : executor(owner), name(kernel), visit(std::move(action)) {
      executor.observe(this);
    }
    ~Ambush() override {
      executor.observe(nullptr);
      executor.dropsLaunches_ = false;
    }
    void beforeLaunch(const Kernel& kernel, const void* arguments) override {
      if (kernel.spec.name != name) return;
      executor.observe(nullptr);
      visit(arguments);
    }
    void afterLaunch(const Kernel&, std::span<const ThreadSpan>) override {}

    Executor& executor;
    const std::string& name;
    std::function<void(const void*)> visit;
  };
  const Ambush ambush(*this, name, [&](const void* arguments) {
    visit(arguments);
    dropsLaunches_ = endsThere;
  });
  step();
}

void Executor::launch(const Kernel& kernel, const void* arguments, void* stream) {
  if (observer_) observer_->beforeLaunch(kernel, arguments);
  if (dropsLaunches_) return;
  const std::span<const ThreadSpan> threads = run(kernel, arguments, stream);
  if (observer_) observer_->afterLaunch(kernel, threads);
}

}  // namespace isobar::engine
