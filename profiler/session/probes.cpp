// The ways in which a Session looks closely at its kernels. Each works on a step that is then undone.

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/exec/block_stamp.h"
#include "engine/exec/ceilings.h"
#include "engine/workload/user_code.h"
#include "profiler/cupti/gpu_profiling.h"
#include "profiler/session/session.h"
#include "profiler/tuner/tuner.h"

namespace isobar::profiler {
namespace {

constexpr std::int64_t kMostMappedBlocks = 2'000'000;

wire::Record noCounters(const std::string& why) {
  wire::Record record;
  record.mutable_counters()->set_why_unavailable(why);
  return record;
}

std::vector<engine::Axis> axesNamed(const engine::Kernel& kernel, const wire::Tune& request) {
  std::vector<engine::Axis> chosen;
  std::vector<std::string> names;
  for (const engine::Axis& axis : kernel.spec.axes) names.push_back(axis.name);
  for (const std::string& name : request.axes()) {
    const auto axis = std::ranges::find_if(
        kernel.spec.axes, [&](const engine::Axis& own) { return own.name == name || "block_" + own.name == name; });
    if (axis == kernel.spec.axes.end())
      throw engine::InputError(
          fmt::format("{} has no axis '{}'; it has {}.", kernel.spec.name, name, fmt::join(names, ", ")));
    if (std::ranges::count(chosen, axis->name, &engine::Axis::name) == 0) chosen.push_back(*axis);
  }
  return chosen;
}

}  // namespace

void Session::requireGpu(const char* feature) const {
  if (!executor_->isGpu()) throw engine::InputError(fmt::format("{} needs a GPU.", feature));
}

/// A profiler holds the whole GPU, and the ranks that share it could then not send their halos.
std::string Session::whyNoCounters() const {
  return !executor_->isGpu() ? "Occupancy and counters need a GPU."
         : crew_             ? "Counters are read on one rank."
                             : info_.why_untraced();
}

wire::Record Session::measure(const std::string& kernel, bool inDetail, const RecordSink& early) {
  return count({.only = kernel.empty() ? nullptr : &executor_->kernel(kernel),
                .set = inDetail ? MetricSet::Detailed : MetricSet::Basic},
               early);
}

wire::Counters Session::countLaunches(MetricSet set, std::size_t launches) {
  return count({.mostLaunches = launches, .set = set, .everyLaunch = true}, {}).counters();
}

wire::Record Session::count(const CounterRequest& request, const RecordSink& early) {
  wire::Record record;
  const auto deliver = [&](const wire::Record& result) {
    record = result;
    if (early) early(record);
  };
  if (const std::string why = whyNoCounters(); !why.empty()) {
    deliver(noCounters(why));
    return record;
  }
  stepAndUndo([&] {
    untraced("Reading counters", [&] {
      try {
        measureCounters(
            *executor_, request, [&] { workload_->step(step_ + 1); },
            [&](const wire::Counters& counters) {
              wire::Record result;
              *result.mutable_counters() = counters;
              deliver(result);
            });
      } catch (const engine::RunError& error) {
        deliver(noCounters(error.what()));
      }
    });
  });
  return record;
}

wire::Record Session::mapBlocks(const std::string& kernel) {
  requireGpu("A map of blocks");
  engine::Kernel stamping = executor_->kernel(kernel);
  if (!stamping.spec.stampingCode) throw engine::InputError(kernel + " has no build that can map its blocks.");
  if (stamping.plan.blocks > kMostMappedBlocks) {
    throw engine::InputError(
        fmt::format("{} has {} blocks, and a map holds {}.", kernel, stamping.plan.blocks, kMostMappedBlocks));
  }
  std::vector<engine::BlockStamp> stamps;
  stepAndUndo([&] {
    untraced("Mapping blocks", [&] {
      const engine::Buffer buffer = executor_->allocate(stamping.plan.blocks * sizeof(engine::BlockStamp));
      stamping.spec.code = [&buffer, build = stamping.spec.stampingCode](const engine::BlockShape& shape) {
        return build(shape, buffer.data<engine::BlockStamp>());
      };
      const engine::Kernel ready = executor_->reshaped(stamping, stamping.shape);
      executor_->atFirstLaunch(
          kernel, [&] { workload_->step(step_ + 1); },
          [&](const void* arguments) {
            launchExtra(*executor_, *workload_, ready, arguments);  // The first warms the caches.
            executor_->fill(buffer.data(), 0, buffer.bytes());
            launchExtra(*executor_, *workload_, ready, arguments);
          });
      stamps = executor_->download(buffer.data<engine::BlockStamp>(), stamping.plan.blocks);
    });
  });
  if (std::ranges::count(stamps, 0, &engine::BlockStamp::end) > 0) {
    throw engine::InputError(fmt::format(
        "{} cannot be instrumented: its body must be in the source file itself, not in a header or a macro.", kernel));
  }
  wire::Record record;
  wire::BlockMap& map = *record.mutable_block_map();
  map.set_kernel(kernel);
  *map.mutable_shape() = toWire(stamping.shape);
  const unsigned long long first = ~std::ranges::max(stamps, {}, &engine::BlockStamp::invertedStart).invertedStart;
  for (const engine::BlockStamp& stamp : stamps) {
    map.add_multiprocessor(stamp.multiprocessor);
    map.add_start_ns(~stamp.invertedStart - first);
    map.add_duration_ns(stamp.end - std::min(stamp.end, ~stamp.invertedStart));
  }
  return record;
}

wire::Record Session::ceilings() {
  requireGpu("A roofline");
  wire::Record record;
  untraced("Measuring ceilings", [&] {
    const engine::Ceilings measured = measureCeilings(*executor_);
    record.mutable_ceilings()->set_bytes(measured.bytes);
    record.mutable_ceilings()->set_fp32_flops(measured.fp32Flops);
    record.mutable_ceilings()->set_fp64_flops(measured.fp64Flops);
  });
  return record;
}

wire::Record Session::sample() {
  requireGpu("Sampling counters");
  if (const std::string why = whyNoCounters(); !why.empty()) return noCounters(why);
  constexpr int kSteps = 3;
  // Some two hundred samples a step, within what the sampler can keep up with.
  const auto intervalNs = static_cast<std::int64_t>(std::clamp(1e9 * secondsPerStep_ / 200, 5e3, 1e7));
  wire::Record record;
  try {
    *record.mutable_samples() = sampleCounters(*executor_, intervalNs, [&] {
      for (int trial = 0; trial < kSteps; ++trial) trialStep();
    });
  } catch (const engine::RunError& error) {
    return noCounters(error.what());
  }
  for (auto* times : {record.mutable_samples()->mutable_start_ns(), record.mutable_samples()->mutable_end_ns()}) {
    for (auto& time : *times) time -= builder_.originNs();
  }
  return record;
}

void Session::tune(wire::Tune request, const RecordSink& sink, const std::function<bool()>& isCancelled) {
  if (crew_) throw engine::InputError("Kernels are tuned on one rank; runs on several then use the winners.");
  for (const std::string& kernel : request.kernels()) requireKernel(kernel);
  if (request.shapes_size() > 0 || request.axes_size() > 0) {
    const auto tunable =
        std::ranges::count_if(executor_->kernels(), [](const engine::Kernel& kernel) { return kernel.spec.tunable; });
    if (request.kernels().empty() && tunable == 1) request.add_kernels(executor_->kernels().front().spec.name);
    if (request.kernels_size() != 1) throw engine::InputError("A sweep is of one kernel; name it.");
    const engine::Kernel& kernel = executor_->kernel(request.kernels(0));
    if (!request.has_baseline()) *request.mutable_baseline() = toWire(kernel.shape);
    if (request.shapes().empty()) {
      for (const engine::BlockShape& shape : shapesAlong(fromWire(request.baseline()), axesNamed(kernel, request)))
        *request.add_shapes() = toWire(shape);
    }
  }
  stepAndUndo([&] {
    untraced(request.shapes().empty() ? "Tuning" : "Sweeping", [&] {
      runTuner({*executor_, *workload_, store_, request, sink, isCancelled});
    });
  });
}

}  // namespace isobar::profiler
