#include <cupti_range_profiler.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/optional_libraries.h"
#include "profiler/capture/shapes.h"
#include "profiler/cupti/cupti_api.h"
#include "profiler/cupti/gpu_profiling.h"
#include "profiler/cupti/metric_plan.h"

namespace isobar::profiler {
namespace {

std::shared_ptr<CUpti_RangeProfiler_Object> enableRangeProfiler() {
  CUcontext context = nullptr;
  ISOBAR_FIND(engine::SharedLibrary(engine::kDriverLibrary), cuCtxGetCurrent)(&context);
  return {ISOBAR_CUPTI_WITH(cuptiRangeProfilerEnable, CUpti_RangeProfiler_Enable_Params, .ctx = context)
              .pRangeProfilerObject,
          [disable = ISOBAR_CUPTI_FUNCTION(cuptiRangeProfilerDisable)](CUpti_RangeProfiler_Object* object) {
            CUpti_RangeProfiler_Disable_Params params{CUpti_RangeProfiler_Disable_Params_STRUCT_SIZE, nullptr, object};
            disable(&params);
          }};
}

/// The range profiler, for one step. Each launch between its start and its stop is a range of its own.
class Measurement final : private engine::LaunchObserver {
 public:
  Measurement(engine::Executor& executor, const MetricPlan& plan, const CounterRequest& request)
      : executor_(executor),
        plan_(plan),
        only_(request.only),
        everyLaunch_(request.everyLaunch),
        ranges_(request.only ? 1 : request.mostLaunches) {
    std::vector<const char*> names = plan.names();
    data_.resize(ISOBAR_CUPTI_WITH(cuptiRangeProfilerGetCounterDataSize, CUpti_RangeProfiler_GetCounterDataSize_Params,
                                   .pRangeProfilerObject = profiler_.get(), .pMetricNames = names.data(),
                                   .numMetrics = names.size(), .maxNumOfRanges = ranges_,
                                   .maxNumRangeTreeNodes = static_cast<std::uint32_t>(ranges_))
                     .counterDataSize);
    ISOBAR_CUPTI_WITH(cuptiRangeProfilerCounterDataImageInitialize,
                      CUpti_RangeProfiler_CounterDataImage_Initialize_Params, .pRangeProfilerObject = profiler_.get(),
                      .counterDataSize = data_.size(), .pCounterData = data_.data());
    ISOBAR_CUPTI_WITH(
        cuptiRangeProfilerSetConfig, CUpti_RangeProfiler_SetConfig_Params, .pRangeProfilerObject = profiler_.get(),
        .configSize = plan.configImage().size(), .pConfig = plan.configImage().data(),
        .counterDataImageSize = data_.size(), .pCounterDataImage = data_.data(), .range = CUPTI_AutoRange,
        .replayMode = request.set == MetricSet::Basic ? CUPTI_UserReplay : CUPTI_KernelReplay,
        .maxRangesPerPass = ranges_, .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1);
    executor.observe(this);
  }
  ~Measurement() override { executor_.observe(nullptr); }

  wire::Counters results() {
    if (isRunning_) stop();
    ISOBAR_CUPTI_WITH(cuptiRangeProfilerDecodeData, CUpti_RangeProfiler_DecodeData_Params,
                      .pRangeProfilerObject = profiler_.get());
    const auto info =
        ISOBAR_CUPTI_WITH(cuptiRangeProfilerGetCounterDataInfo, CUpti_RangeProfiler_GetCounterDataInfo_Params,
                          .pCounterDataImage = data_.data(), .counterDataImageSize = data_.size());
    if (info.numTotalRanges != launches_.size()) throw engine::RunError("CUPTI did not measure every launch.");

    wire::Counters all;
    for (std::size_t range = 0; range < launches_.size(); ++range) {
      const engine::Kernel* kernel = launches_[range];
      if (!everyLaunch_
          && std::ranges::find(launches_, kernel) != launches_.begin() + static_cast<std::ptrdiff_t>(range))
        continue;
      const std::vector<double> values = plan_.evaluate(data_, range);
      wire::KernelCounters& counters = *all.add_kernels();
      counters.set_kernel(kernel->spec.name);
      *counters.mutable_shape() = toWire(kernel->shape);
      counters.set_achieved_occupancy(values[0] / 100);
      counters.set_dram_bytes(values[1]);
      counters.set_duration_ns(values[2]);
      for (std::size_t i = 3; i < values.size(); ++i) (*counters.mutable_details())[plan_.names()[i]] = values[i];
    }
    return all;
  }

 private:
  void beforeLaunch(const engine::Kernel& kernel, const void*) override {
    if (launches_.empty() && (!only_ || only_ == &kernel)) {
      ISOBAR_CUPTI_WITH(cuptiRangeProfilerStart, CUpti_RangeProfiler_Start_Params,
                        .pRangeProfilerObject = profiler_.get());
      isRunning_ = true;
    }
    if (isRunning_) launches_.push_back(&kernel);
  }

  void afterLaunch(const engine::Kernel&, std::span<const engine::ThreadSpan>) override {
    if (isRunning_ && launches_.size() == ranges_) stop();
  }

  void stop() {
    isRunning_ = false;
    ISOBAR_CUPTI_WITH(cuptiRangeProfilerStop, CUpti_RangeProfiler_Stop_Params, .pRangeProfilerObject = profiler_.get());
  }

  engine::Executor& executor_;
  const MetricPlan& plan_;
  const engine::Kernel* only_;
  bool everyLaunch_;
  std::size_t ranges_;
  std::vector<std::uint8_t> data_;
  std::shared_ptr<CUpti_RangeProfiler_Object> profiler_ = enableRangeProfiler();
  std::vector<const engine::Kernel*> launches_;
  bool isRunning_ = false;
};

}  // namespace

void prepareCounters(const engine::Device& device) { MetricPlan::of(device.index, MetricSet::Basic); }

void measureCounters(engine::Executor& executor, const CounterRequest& request, const std::function<void()>& launch,
                     const std::function<void(const wire::Counters&)>& deliver) {
  const auto plan = MetricPlan::of(executor.device().index, request.set);
  Measurement measurement(executor, plan.get(), request);
  launch();
  executor.synchronize();
  deliver(measurement.results());
}

}  // namespace isobar::profiler
