#include "profiler/session/response_bench.h"

#include "engine/exec/timing.h"
#include "profiler/session/session.h"

namespace isobar::profiler {

std::vector<engine::BenchResult> benchResponse(const engine::Device& device, const engine::WorkloadType& type) {
  const engine::Settings settings(type.parameters, {});
  const auto clock = engine::Executor::create(engine::chooseDevice("serial"));  // The wall clock is what a user feels.
  const auto time = [&](const std::string& name, const std::function<void()>& work) {
    const engine::Timing timing = engine::timeInterleaved(*clock, {work}).front();
    return engine::BenchResult{.name = name, .unit = "ms", .ours = 1e3 * timing.seconds, .noise = timing.noise};
  };
  const auto timeSteps = [&](Session& session) {
    return time("20 traced steps", [&] {
      session.advance(20);
      session.takeActivity();
    });
  };

  // Tracing holds for the whole process, so these two cannot be interleaved.
  Session untraced(device, type, settings, {.trace = false, .keepHistory = false, .useTuned = false});
  const double untracedMs = timeSteps(untraced).ours;
  Session session(device, type, settings, {.keepHistory = false, .useTuned = false});
  const engine::Kernel& kernel = session.executor().kernels().front();
  const bool hasCounters = session.measure(kernel.spec.name).counters().kernels_size() > 0;

  std::vector results{timeSteps(session)};
  results.back().peer = untracedMs;
  results.back().peerName = "untraced";
  results.push_back(time("new shape to its kernel time", [&] {
    session.setShape(kernel.spec.name, kernel.shape);
    session.trialStep();
    session.takeActivity();
  }));
  if (hasCounters) {
    results.push_back(time("counters of one kernel", [&] { session.measure(kernel.spec.name); }));
    results.push_back(time("counters of every kernel", [&] { session.measure(""); }));
  }
  return results;
}

}  // namespace isobar::profiler
