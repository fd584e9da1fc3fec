// The rules about a stretch of the timeline, on constructed records. Those about a kernel are tested on real
// kernels, with each defect planted and mended, in app/cli/own_kernel_test.cpp.

#include "profiler/advice/advice.h"

#include <gmock/gmock.h>

#include "profiler/trace/activity_builder.h"

namespace isobar::profiler {
namespace {

std::vector<std::string> rulesFor(std::int64_t gapNs, const std::string& copyName,
                                  TimeSpan range = {0, 1'000'000'000}) {
  ActivityBuilder builder;
  const std::uint32_t stream = builder.track("GPU", "Stream", 1);
  for (std::int64_t step = 1; step <= 5; ++step) {
    std::int64_t now = 1'000'000 * step;  // Steps are far apart, as a pace leaves them.
    for (int launch = 0; launch < 10; ++launch, now += 2000 + gapNs)
      builder.add({stream, builder.type(wire::EventType::KERNEL, "k"), now, now + 2000, step});
    builder.add({stream, builder.type(wire::EventType::COPY, copyName), now, now + 50'000, 0, 0, 1 << 20});
  }
  Recording recording;
  wire::Record record;
  record.mutable_run()->mutable_device()->set_backend("cuda");
  recording.apply(wire::Record(record));
  *record.mutable_activity() = builder.take();
  recording.apply(std::move(record));
  std::vector<std::string> rules;
  for (const Advice& advice : adviseOnRange(recording, range)) rules.push_back(advice.rule);
  return rules;
}

TEST(RangeAdvice, FiresOnGapsAndPageableCopiesAndOnlyWhereTheyAre) {
  EXPECT_THAT(rulesFor(100, "Copy to host"), testing::IsEmpty());
  EXPECT_THAT(rulesFor(3000, "Copy to host"), testing::ElementsAre("launch_gaps"));
  EXPECT_THAT(rulesFor(100, "Copy to host (pageable)"), testing::ElementsAre("pageable_copies"));
  EXPECT_THAT(rulesFor(3000, "Copy to host (pageable)", {0, 500'000}), testing::IsEmpty());
}

}  // namespace
}  // namespace isobar::profiler
