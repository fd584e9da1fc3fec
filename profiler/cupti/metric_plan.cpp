#include "profiler/cupti/metric_plan.h"

#include <cupti_profiler_host.h>

#include <cupti_profiler_target.h>
#include <cupti_target.h>

#include <algorithm>
#include <map>

#include "engine/core/error.h"
#include "profiler/advice/readings.h"
#include "profiler/cupti/cupti_api.h"

namespace isobar::profiler {

namespace {

/// Metrics that are added in one call are scheduled together, in as few passes as the chip allows.
std::shared_ptr<CUpti_Profiler_Host_Object> hostWith(const std::string& chip, MetricSet set,
                                                     std::vector<const char*> names) {
  const CUpti_ProfilerType type =
      set == MetricSet::Sampled ? CUPTI_PROFILER_TYPE_PM_SAMPLING : CUPTI_PROFILER_TYPE_RANGE_PROFILER;
  std::shared_ptr<CUpti_Profiler_Host_Object> host(
      ISOBAR_CUPTI_WITH(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params, .profilerType = type,
                        .pChipName = chip.c_str())
          .pHostObject,
      [release = ISOBAR_CUPTI_FUNCTION(cuptiProfilerHostDeinitialize)](CUpti_Profiler_Host_Object* object) {
        CUpti_Profiler_Host_Deinitialize_Params params{CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE, nullptr,
                                                       object};
        release(&params);
      });
  ISOBAR_CUPTI_WITH(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics_Params,
                    .pHostObject = host.get(), .ppMetricNames = names.data(), .numMetrics = names.size());
  return host;
}

bool chipHas(const std::string& chip, const std::string& metric) {
  try {
    return hostWith(chip, MetricSet::Detailed, {metric.c_str()}) != nullptr;
  } catch (const engine::RunError&) {
    return false;
  }
}

}  // namespace

MetricPlan::MetricPlan(const std::string& chip, MetricSet set) {
  names_ = {set == MetricSet::Sampled ? "sm__warps_active.avg.pct_of_peak_sustained_elapsed"
                                      : "sm__warps_active.avg.pct_of_peak_sustained_active",
            "dram__bytes.sum"};
  if (set != MetricSet::Sampled) names_.emplace_back("gpu__time_duration.sum");
  if (set == MetricSet::Detailed || set == MetricSet::Traffic)
    std::ranges::copy_if(set == MetricSet::Detailed ? detailedMetrics() : trafficMetrics(), std::back_inserter(names_),
                         [&](const std::string& name) { return chipHas(chip, name); });
  host_ = hostWith(chip, set, names());
  configImage_.resize(ISOBAR_CUPTI_WITH(cuptiProfilerHostGetConfigImageSize,
                                        CUpti_Profiler_Host_GetConfigImageSize_Params, .pHostObject = host_.get())
                          .configImageSize);
  ISOBAR_CUPTI_WITH(cuptiProfilerHostGetConfigImage, CUpti_Profiler_Host_GetConfigImage_Params,
                    .pHostObject = host_.get(), .configImageSize = configImage_.size(),
                    .pConfigImage = configImage_.data());
}

std::size_t MetricPlan::passes() const {
  std::vector<std::uint8_t> image = configImage_;
  return ISOBAR_CUPTI_WITH(cuptiProfilerHostGetNumOfPasses, CUpti_Profiler_Host_GetNumOfPasses_Params,
                           .configImageSize = image.size(), .pConfigImage = image.data())
      .numOfPasses;
}

std::shared_future<MetricPlan> MetricPlan::of(int device, MetricSet set) {
  cuptiLibrary();  // Made before the futures, so that it outlives the wait for them at exit.
  static std::map<std::pair<int, MetricSet>, std::shared_future<MetricPlan>> plans;
  if (set != MetricSet::Basic) of(device, MetricSet::Basic).get();
  auto& plan = plans[{device, set}];
  if (!plan.valid()) {
    plan = std::async(std::launch::async, [index = static_cast<std::size_t>(device), set] {
      if (set == MetricSet::Basic) ISOBAR_CUPTI_WITH(cuptiProfilerInitialize, CUpti_Profiler_Initialize_Params);
      return MetricPlan(
          ISOBAR_CUPTI_WITH(cuptiDeviceGetChipName, CUpti_Device_GetChipName_Params, .deviceIndex = index).pChipName,
          set);
    });
  }
  return plan;
}

std::vector<const char*> MetricPlan::names() const {
  std::vector<const char*> pointers(names_.size());
  std::ranges::transform(names_, pointers.begin(), &std::string::c_str);
  return pointers;
}

std::vector<double> MetricPlan::evaluate(std::span<const std::uint8_t> counterData, std::size_t range) const {
  std::vector<const char*> names = this->names();
  std::vector<double> values(names.size());
  ISOBAR_CUPTI_WITH(cuptiProfilerHostEvaluateToGpuValues, CUpti_Profiler_Host_EvaluateToGpuValues_Params,
                    .pHostObject = host_.get(), .pCounterDataImage = counterData.data(),
                    .counterDataImageSize = counterData.size(), .rangeIndex = range, .ppMetricNames = names.data(),
                    .numMetrics = names.size(), .pMetricValues = values.data());
  return values;
}

}  // namespace isobar::profiler
