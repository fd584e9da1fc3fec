#include "profiler/tuner/trial_bench.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/workload/user_code.h"
#include "profiler/cupti/gpu_profiling.h"
#include "profiler/session/describe.h"

namespace isobar::profiler {
namespace {

/// Gives a kernel another's shape and code for as long as it lives.
class Swap {
 public:
  Swap(engine::Kernel& kernel, engine::Kernel other) : kernel_(kernel), other_(std::move(other)) {
    std::swap(kernel_, other_);
  }
  Swap(const Swap&) = delete;
  ~Swap() { std::swap(kernel_, other_); }

 private:
  engine::Kernel& kernel_;
  engine::Kernel other_;
};

/// The mean size of the finite numbers at the start of an array.
template <class Real>
double typicalSize(engine::Executor& executor, const engine::Comparison& comparison) {
  const auto count = std::min<std::size_t>(comparison.bytes / sizeof(Real), 1 << 18);
  double sum = 0;
  for (const Real value : executor.download(static_cast<const Real*>(comparison.expected), count))
    sum += std::isfinite(value) ? std::abs(value) : 0;
  return sum / static_cast<double>(count);
}

}  // namespace

TrialBench::TrialBench(engine::Executor& executor, engine::Workload& workload, const std::function<void()>& onReady)
    : executor_(executor), workload_(workload), outputs_(workload.outputs()) {
  if (const auto state = workload.state(); !state.empty()) {
    state_ = executor.allocate(state.size());
    executor.copy(state_.data(), state.data(), state.size());
  }
  for (const engine::Output& output : outputs_)
    references_.push_back(output.comparison.expected ? engine::Buffer() : executor.allocate(output.comparison.bytes));
  if (std::ranges::any_of(references_, &engine::Buffer::bytes)) {
    std::deque<Swap> defaults;
    for (const engine::Kernel& kernel : executor.kernels()) {
      if (kernel.spec.tunable)
        defaults.emplace_back(executor.kernel(kernel.spec.name), executor.reshaped(kernel, kernel.spec.defaultShape));
    }
    onReady();
    restore();
    workload.step(1);
    workload.check();
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    engine::Comparison& comparison = outputs_[i].comparison;
    if (!comparison.expected) {
      executor.copy(references_[i].data(), comparison.actual, comparison.bytes);
      comparison.expected = references_[i].data();
    }
    // An element near zero is the difference of larger ones, and is allowed their rounding.
    if (comparison.elements == engine::Elements::Float32)
      comparison.absolute = comparison.relative * typicalSize<float>(executor, comparison);
    if (comparison.elements == engine::Elements::Float64)
      comparison.absolute = comparison.relative * typicalSize<double>(executor, comparison);
  }
}

void TrialBench::restore() {
  if (state_.bytes() > 0) executor_.copy(workload_.state().data(), state_.data(), state_.bytes());
  workload_.clearOutputs();
}

std::string TrialBench::mismatch() {
  for (const engine::Output& output : outputs_) {
    const auto offset = executor_.firstDifference(output.comparison);
    if (!offset) continue;
    const std::size_t element = *offset / output.elementBytes;
    const auto valueIn = [&](const void* array) {
      return output.comparison.elements == engine::Elements::Float32
                 ? fmt::format("{}", executor_.download(static_cast<const float*>(array) + element, 1)[0])
                 : fmt::format("{}", executor_.download(static_cast<const double*>(array) + element, 1)[0]);
    };
    if (output.comparison.elements == engine::Elements::Bytes)
      return fmt::format("Element {} of {} differs from the reference.", element, output.name);
    return fmt::format("Element {} of {} is {}, and the reference has {}.", element, output.name,
                       valueIn(output.comparison.actual), valueIn(output.comparison.expected));
  }
  return {};
}

wire::Trial TrialBench::check(const std::string& kernel, const engine::BlockShape& shape,
                              const std::function<void()>& onReady) {
  wire::Trial trial;
  trial.set_kernel(kernel);
  *trial.mutable_shape() = toWire(shape);
  const auto fail = [&](wire::Trial::Outcome outcome, const std::string& why) {
    trial.set_outcome(outcome);
    trial.set_detail(why);
  };
  try {
    engine::Kernel& tried = executor_.kernel(kernel);
    const Swap swap(tried, executor_.reshaped(tried, shape));
    trial.set_registers(tried.registers);
    trial.set_local_bytes(tried.localBytes);
    if (const wire::ShapeOption option = describeOption(executor_, tried, shape); option.has_occupancy())
      trial.set_occupancy(option.occupancy());
    if (passed_.contains({kernel, shapeText(shape)})) return trial;
    onReady();
    restore();
    workload_.step(1);
    workload_.check();
    if (const std::string why = mismatch(); !why.empty()) fail(wire::Trial::WRONG, why);
  } catch (const engine::CompileError& error) {
    fail(wire::Trial::FAILED_TO_COMPILE, error.what());
  } catch (const engine::InputError& error) {
    fail(wire::Trial::OVER_A_LIMIT, error.what());
  } catch (const engine::OffenceError& error) {
    fail(wire::Trial::CRASHED, error.what());
  } catch (const engine::RunError& error) {
    fail(wire::Trial::WRONG, error.what());
    try {
      executor_.synchronize();
    } catch (const engine::RunError&) {
      trial.set_outcome(wire::Trial::CRASHED);
    }
  }
  return trial;
}

void TrialBench::checkTogether(const TunedShapes& shapes) {
  try {
    std::deque<Swap> swaps;
    for (const auto& [name, shape] : shapes)
      swaps.emplace_back(executor_.kernel(name), executor_.reshaped(executor_.kernel(name), shape));
    restore();
    workload_.step(1);
    workload_.check();
  } catch (const std::runtime_error&) {
    return;  // Checked alone, the one at fault says why.
  }
  if (!mismatch().empty()) return;
  for (const auto& [name, shape] : shapes) passed_.emplace(name, shapeText(shape));
}

void TrialBench::withShapes(const std::string& kernel, const std::vector<engine::BlockShape>& shapes,
                            const std::function<void(const std::vector<std::function<void()>>&)>& use) {
  engine::Kernel& own = executor_.kernel(kernel);
  std::vector<engine::Kernel> variants;
  variants.reserve(shapes.size());
  for (const engine::BlockShape& shape : shapes) variants.push_back(executor_.reshaped(own, shape));
  const Swap safe(own, variants.front());  // The kernel's own shape may be one that fails.
  restore();
  executor_.atFirstLaunch(
      kernel, [&] { workload_.step(1); },
      [&](const void* arguments) {
        std::vector<std::function<void()>> launches;
        launches.reserve(variants.size());
        for (const engine::Kernel& variant : variants)
          launches.emplace_back([&, arguments] { launchExtra(executor_, workload_, variant, arguments); });
        use(launches);
      },
      /*endsThere=*/state_.bytes() > 0);
  executor_.synchronize();
}

std::vector<engine::Timing> TrialBench::time(const std::string& kernel, const std::vector<engine::BlockShape>& shapes,
                                             const engine::TimingPlan& plan) {
  std::vector<engine::Timing> timings;
  withShapes(kernel, shapes, [&](const auto& launches) { timings = timeInterleaved(executor_, launches, plan); });
  return timings;
}

wire::Counters TrialBench::count(const std::string& kernel, const std::vector<engine::BlockShape>& shapes) {
  wire::Counters counters;
  withShapes(kernel, shapes, [&](const auto& launches) {
    measureCounters(
        executor_, {.mostLaunches = shapes.size()},
        [&] {
          for (const auto& launch : launches) launch();
        },
        [&](const wire::Counters& measured) { counters = measured; });
  });
  return counters;
}

std::vector<engine::Timing> TrialBench::timeSteps(const TunedShapes& shapes) {
  std::array<std::vector<engine::Kernel>, 2> sets;
  for (const engine::Kernel& kernel : executor_.kernels()) {
    if (!kernel.spec.tunable) continue;
    sets[0].push_back(executor_.reshaped(kernel, kernel.spec.defaultShape));
    sets[1].push_back(shapes.contains(kernel.spec.name) ? executor_.reshaped(kernel, shapes.at(kernel.spec.name))
                                                        : sets[0].back());
  }
  const auto stepWith = [this](std::vector<engine::Kernel>& set) {
    return [this, &set] {
      const auto exchange = [&] {
        for (engine::Kernel& kernel : set) std::swap(kernel, executor_.kernel(kernel.spec.name));
      };
      exchange();
      workload_.step(1);
      exchange();
    };
  };
  restore();
  return timeInterleaved(executor_, {stepWith(sets[0]), stepWith(sets[1])},
                         {.sampleSeconds = 3e-3, .budgetSeconds = 0.15});
}

}  // namespace isobar::profiler
