#include "profiler/cupti/metric_plan.h"

#include <cupti_profiler_host.h>

#include "profiler/cupti/cupti_api.h"

namespace isobar::profiler {

MetricPlan::MetricPlan(const std::string& chip) {
  host_.reset(ISOBAR_CUPTI_WITH(cuptiProfilerHostInitialize, CUpti_Profiler_Host_Initialize_Params,
                                .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip.c_str())
                  .pHostObject,
              [release = ISOBAR_CUPTI_FUNCTION(cuptiProfilerHostDeinitialize)](CUpti_Profiler_Host_Object* host) {
                CUpti_Profiler_Host_Deinitialize_Params params{CUpti_Profiler_Host_Deinitialize_Params_STRUCT_SIZE,
                                                               nullptr, host};
                release(&params);
              });
  auto names = kMetrics;
  ISOBAR_CUPTI_WITH(cuptiProfilerHostConfigAddMetrics, CUpti_Profiler_Host_ConfigAddMetrics_Params,
                    .pHostObject = host_.get(), .ppMetricNames = names.data(), .numMetrics = names.size());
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

std::array<double, MetricPlan::kMetrics.size()> MetricPlan::evaluate(std::span<const std::uint8_t> counterData,
                                                                     std::size_t range) const {
  auto names = kMetrics;
  std::array<double, kMetrics.size()> values{};
  ISOBAR_CUPTI_WITH(cuptiProfilerHostEvaluateToGpuValues, CUpti_Profiler_Host_EvaluateToGpuValues_Params,
                    .pHostObject = host_.get(), .pCounterDataImage = counterData.data(),
                    .counterDataImageSize = counterData.size(), .rangeIndex = range, .ppMetricNames = names.data(),
                    .numMetrics = names.size(), .pMetricValues = values.data());
  return values;
}

}  // namespace isobar::profiler
