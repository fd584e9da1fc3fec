#include <cuda_runtime_api.h>

#include "engine/core/error.h"
#include "engine/registry.h"
#include "profiler/advice/readings.h"
#include "profiler/cupti/activity_decoder.h"
#include "profiler/cupti/cupti_api.h"
#include "profiler/cupti/metric_plan.h"
#include "profiler/session/describe.h"
#include "tests/support/backends.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

class Decoder : public testing::Test {
 protected:
  template <class Record>
  void feed(const Record& record) {
    decoder.decode(reinterpret_cast<const CUpti_Activity&>(record));
  }

  void kernel(std::uint32_t correlation, std::uint64_t start, std::uint64_t end) {
    feed(KernelRecord{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                      .registersPerThread = 40,
                      .start = start,
                      .end = end,
                      .streamId = 7,
                      .gridX = 10,
                      .gridY = 2,
                      .gridZ = 1,
                      .blockX = 8,
                      .blockY = 16,
                      .blockZ = 1,
                      .staticSharedMemory = 16,
                      .dynamicSharedMemory = 1024,
                      .correlationId = correlation,
                      .name = "_Z1k"});
  }
  void call(std::uint32_t correlation, std::uint64_t start) {
    feed(CUpti_ActivityAPI{
        .kind = CUPTI_ACTIVITY_KIND_RUNTIME, .start = start, .end = start + 5, .correlationId = correlation});
  }
  void marker(std::uint32_t id, std::uint64_t time, const char* name) {
    feed(CUpti_ActivityMarker2{.kind = CUPTI_ACTIVITY_KIND_MARKER,
                               .flags = name ? CUPTI_ACTIVITY_FLAG_MARKER_START : CUPTI_ACTIVITY_FLAG_MARKER_END,
                               .timestamp = time,
                               .id = id,
                               .name = name});
  }
  wire::Activity finish() {
    decoder.finish();
    return builder.take();
  }

  ActivityBuilder builder;
  ActivityDecoder decoder{
      builder,
      {"GPU", [](const char* symbol, std::int64_t) { return std::pair(std::string("named ") + symbol, ""); },
       [](CUpti_CallbackId) { return "cudaLaunchKernel_v7000"; }}};
};

TEST_F(Decoder, AKernelBelongsToTheStepThatLaunchedItHoweverLateItRuns) {
  kernel(2, 900, 950);
  kernel(1, 250, 800);
  kernel(3, 960, 970);
  marker(2, 300, nullptr);
  marker(1, 100, "Step 41");
  call(3, 400);
  call(2, 210);
  marker(2, 200, "Step 42");
  marker(1, 190, nullptr);
  call(1, 110);

  const wire::Activity activity = finish();
  ASSERT_EQ(activity.steps_size(), 2);
  EXPECT_EQ(activity.steps(0).step(), 41);
  EXPECT_EQ(activity.steps(0).kernel_ns(), 550);
  EXPECT_EQ(activity.steps(1).step(), 42);
  EXPECT_EQ(activity.steps(1).end_ns(), 950);
  ASSERT_EQ(activity.new_types_size(), 3);
  EXPECT_EQ(activity.new_types(0).name(), "named _Z1k");
  EXPECT_EQ(activity.new_types(0).blocks(), 20);
  EXPECT_EQ(activity.new_types(0).shared_bytes(), 1040);
  EXPECT_EQ(activity.new_types(1).name(), "Step");
  EXPECT_EQ(activity.new_types(2).name(), "cudaLaunchKernel");
}

TEST_F(Decoder, AGraphsKernelBeginsWhenTheOneBeforeItEnds) {
  kernel(1, 195, 300);
  kernel(1, 100, 200);
  kernel(2, 290, 400);
  const std::vector<Event> events = unpackEvents(finish().events());
  std::vector<std::int64_t> durations;
  std::ranges::transform(events, std::back_inserter(durations), &Event::durationNs);
  EXPECT_THAT(durations, testing::ElementsAre(100, 100, 110));
}

TEST_F(Decoder, CopiesAndMemsetsKeepTheirBytes) {
  feed(CUpti_ActivityMemcpy6{.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                             .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH,
                             .bytes = 4096,
                             .start = 5,
                             .end = 9});
  feed(CUpti_ActivityMemset4{.kind = CUPTI_ACTIVITY_KIND_MEMSET, .bytes = 64, .start = 10, .end = 11});
  const wire::Activity activity = finish();
  EXPECT_EQ(activity.new_types(0).name(), "Copy to host");
  EXPECT_EQ(activity.new_types(1).kind(), wire::EventType::MEMSET);
  EXPECT_THAT(activity.events().bytes(), testing::ElementsAre(4096, 64));
}

TEST_F(Decoder, UnmeasuredAndBackwardRecordsAreCountedAsLost) {
  kernel(1, 0, 0);
  kernel(2, 50, 40);
  kernel(3, 60, 60);
  const wire::Activity activity = finish();
  EXPECT_EQ(activity.records_lost(), 2);
  EXPECT_EQ(activity.events().track_size(), 1);
}

TEST(Counters, TheMetricsTakeOnePassOnEverySupportedChip) {
  for (const char* chip : {"TU104", "GA100", "GA102", "AD102", "GH100", "GB100", "GB202"}) {
    EXPECT_EQ(MetricPlan(chip, MetricSet::Basic).passes(), 1) << chip;
    EXPECT_EQ(MetricPlan(chip, MetricSet::Sampled).passes(), 1) << chip;
  }
}

TEST(Counters, HopperHasEveryDetailedMetric) {
  EXPECT_EQ(MetricPlan("GH100", MetricSet::Detailed).names().size(), detailedMetrics().size() + 3);
}

TEST(Counters, ADenialComesWithItsRemedy) {
  EXPECT_THAT([] { checkCupti(CUPTI_ERROR_INSUFFICIENT_PRIVILEGES, "f"); },
              tests::throwsSaying<engine::RunError>("NVreg_RestrictProfilingToAdminUsers=0"));
}

TEST(OccupancyOnGpu, EqualsTheDriversAtEverySliderStop) {
  SKIP_WITHOUT_GPU();
  int compared = 0;
  for (const engine::WorkloadType& type : engine::workloadTypes()) {
    if (type.build || type.readsFields) continue;
    const auto executor = engine::Executor::create(engine::chooseDevice("cuda"));
    const auto workload = type.create(*executor, engine::Settings(type.parameters, {}));
    for (const engine::Kernel& kernel : executor->kernels()) {
      const wire::KernelInfo info = describe(*executor, kernel);
      for (const wire::ShapeOption& option : info.along_x()) {
        if (!option.refusal().empty()) continue;
        int blocks = 0;
        ASSERT_EQ(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.function, option.shape().x(),
                                                                option.shared_bytes() - kernel.staticSharedBytes),
                  cudaSuccess);
        EXPECT_EQ(option.blocks_per_sm(), blocks) << kernel.spec.name << " at " << option.shape().x();
        ++compared;
      }
    }
  }
  EXPECT_GT(compared, 200);
}

}  // namespace
}  // namespace isobar::profiler
