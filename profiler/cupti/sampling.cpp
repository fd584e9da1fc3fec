#include <cupti_pmsampling.h>

#include "profiler/cupti/cupti_api.h"
#include "profiler/cupti/gpu_profiling.h"
#include "profiler/cupti/metric_plan.h"

namespace isobar::profiler {
namespace {

constexpr std::uint32_t kMostSamples = 10000;

}  // namespace

wire::Samples sampleCounters(engine::Executor& executor, std::int64_t intervalNs, const std::function<void()>& work) {
  const auto planned = MetricPlan::of(executor.device().index, MetricSet::Sampled);
  const MetricPlan& plan = planned.get();
  const std::shared_ptr<CUpti_PmSampling_Object> owner(
      ISOBAR_CUPTI_WITH(cuptiPmSamplingEnable, CUpti_PmSampling_Enable_Params,
                        .deviceIndex = static_cast<std::size_t>(executor.device().index))
          .pPmSamplingObject,
      [disable = ISOBAR_CUPTI_FUNCTION(cuptiPmSamplingDisable)](CUpti_PmSampling_Object* object) {
        CUpti_PmSampling_Disable_Params params{CUpti_PmSampling_Disable_Params_STRUCT_SIZE, nullptr, object};
        disable(&params);
      });
  CUpti_PmSampling_Object* const sampler = owner.get();
  ISOBAR_CUPTI_WITH(cuptiPmSamplingSetConfig, CUpti_PmSampling_SetConfig_Params, .pPmSamplingObject = sampler,
                    .configSize = plan.configImage().size(), .pConfig = plan.configImage().data(),
                    .hardwareBufferSize = std::size_t{128} << 20,
                    .samplingInterval = static_cast<std::uint64_t>(intervalNs),
                    .triggerMode = CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_TIME_INTERVAL);
  std::vector<const char*> names = plan.names();
  std::vector<std::uint8_t> data(ISOBAR_CUPTI_WITH(cuptiPmSamplingGetCounterDataSize,
                                                   CUpti_PmSampling_GetCounterDataSize_Params,
                                                   .pPmSamplingObject = sampler, .pMetricNames = names.data(),
                                                   .numMetrics = names.size(), .maxSamples = kMostSamples)
                                     .counterDataSize);
  ISOBAR_CUPTI_WITH(cuptiPmSamplingCounterDataImageInitialize, CUpti_PmSampling_CounterDataImage_Initialize_Params,
                    .pPmSamplingObject = sampler, .counterDataSize = data.size(), .pCounterData = data.data());

  ISOBAR_CUPTI_WITH(cuptiPmSamplingStart, CUpti_PmSampling_Start_Params, .pPmSamplingObject = sampler);
  work();
  executor.synchronize();
  ISOBAR_CUPTI_WITH(cuptiPmSamplingStop, CUpti_PmSampling_Stop_Params, .pPmSamplingObject = sampler);
  ISOBAR_CUPTI_WITH(cuptiPmSamplingDecodeData, CUpti_PmSampling_DecodeData_Params, .pPmSamplingObject = sampler,
                    .pCounterDataImage = data.data(), .counterDataImageSize = data.size());
  const std::size_t count =
      ISOBAR_CUPTI_WITH(cuptiPmSamplingGetCounterDataInfo, CUpti_PmSampling_GetCounterDataInfo_Params,
                        .pCounterDataImage = data.data(), .counterDataImageSize = data.size())
          .numCompletedSamples;
  wire::Samples samples;
  for (std::size_t index = 1; index < count; ++index) {  // The first begins long before the sampler was started.
    const auto info =
        ISOBAR_CUPTI_WITH(cuptiPmSamplingCounterDataGetSampleInfo, CUpti_PmSampling_CounterData_GetSampleInfo_Params,
                          .pPmSamplingObject = sampler, .pCounterDataImage = data.data(),
                          .counterDataImageSize = data.size(), .sampleIndex = index);
    const std::vector<double> values = plan.evaluate(data, index);
    samples.add_start_ns(static_cast<std::int64_t>(info.startTimestamp));
    samples.add_end_ns(static_cast<std::int64_t>(info.endTimestamp));
    samples.add_occupancy(static_cast<float>(values[0] / 100));
    samples.add_dram_bytes(static_cast<float>(values[1]));
  }
  return samples;
}

}  // namespace isobar::profiler
