#include "profiler/session/cpu_tracer.h"

#include "engine/core/clock.h"
#include "profiler/cupti/gpu_profiling.h"

namespace isobar::profiler {

CpuTracer::CpuTracer(engine::Executor& executor, ActivityBuilder& builder)
    : executor_(executor), builder_(builder), launchTrack_(builder.track("Host", "Launches", kCallingTrackOrder)) {
  for (int thread = 0; thread < executor.device().units; ++thread) {
    threadTracks_.push_back(builder.track(executor.device().name, "Thread " + std::to_string(thread), 2 + thread));
  }
  executor.observe(this);
}

void CpuTracer::beginStep(std::int64_t step) {
  step_ = step;
  stepStartNs_ = engine::nowNs();
}

void CpuTracer::endStep() {
  const std::uint32_t type = builder_.type(wire::EventType::RANGE, step_ > 0 ? kStepRangeName : kTrialRangeName);
  builder_.add({builder_.stepTrack(), type, stepStartNs_, engine::nowNs(), step_});
  step_ = 0;
}

void CpuTracer::beforeLaunch(const engine::Kernel&, const void*) { launchStartNs_ = engine::nowNs(); }

void CpuTracer::afterLaunch(const engine::Kernel& kernel, std::span<const engine::ThreadSpan> threads) {
  const std::int64_t endNs = engine::nowNs();
  const LaunchShape shape{kernel.shape.x, kernel.shape.y, kernel.plan.blocks};
  const std::uint32_t launch = builder_.type(wire::EventType::KERNEL, kernel.spec.name, shape);
  builder_.add({launchTrack_, launch, launchStartNs_, endNs, step_, ++launches_});
  const std::uint32_t span = builder_.type(wire::EventType::THREAD_SPAN, kernel.spec.name, shape);
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    if (threads[thread].endNs == 0) continue;
    builder_.add({threadTracks_[thread], span, threads[thread].startNs, threads[thread].endNs, step_, launches_});
  }
}

std::unique_ptr<Tracer> makeTracer(engine::Executor& executor, ActivityBuilder& builder) {
  return executor.isGpu() ? makeGpuTracer(executor, builder) : std::make_unique<CpuTracer>(executor, builder);
}

}  // namespace isobar::profiler
