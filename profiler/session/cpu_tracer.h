#pragma once

#include "engine/exec/executor.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/tracer.h"

namespace isobar::profiler {

/// Records each launch on a CPU back end, and the span in which each thread worked on it.
class CpuTracer final : public Tracer, private engine::LaunchObserver {
 public:
  CpuTracer(engine::Executor& executor, ActivityBuilder& builder);
  ~CpuTracer() override { executor_.observe(nullptr); }

  void beginStep(std::int64_t step) override;
  void endStep() override;
  void suspend() override { executor_.observe(nullptr); }
  void resume() override { executor_.observe(this); }

 private:
  void beforeLaunch(const engine::Kernel& kernel, const void* arguments) override;
  void afterLaunch(const engine::Kernel& kernel, std::span<const engine::ThreadSpan> threads) override;

  engine::Executor& executor_;
  ActivityBuilder& builder_;
  std::uint32_t launchTrack_;
  std::vector<std::uint32_t> threadTracks_;
  std::int64_t step_ = 0;
  std::int64_t stepStartNs_ = 0;
  std::int64_t launchStartNs_ = 0;
  std::int64_t launches_ = 0;
};

/// This one, or a GPU's. Throws RunError if CUPTI cannot be used.
std::unique_ptr<Tracer> makeTracer(engine::Executor& executor, ActivityBuilder& builder);

}  // namespace isobar::profiler
