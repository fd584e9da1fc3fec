// The rules about a stretch of the timeline, constructed or real. Those about a kernel are tested
// with each defect planted and mended in app/cli/own_kernel_test.cpp.

#include "profiler/advice/advice.h"

#include <gmock/gmock.h>

#include "engine/registry.h"
#include "profiler/session/session.h"
#include "profiler/trace/activity_builder.h"
#include "tests/support/backends.h"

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

TEST(RangeAdviceOnGpu, FiresOnACopyToPageableMemoryAndNotOnOneWithinTheDevice) {
  SKIP_WITHOUT_GPU();
  const engine::WorkloadType& type = engine::workloadType("olam");
  Session session(engine::chooseDevice("cuda"), type, engine::Settings(type.parameters, {}), {.useTuned = false});
  std::vector<std::byte> pageable(64 << 20);
  const engine::Buffer from = session.executor().allocate(pageable.size());
  const engine::Buffer onDevice = session.executor().allocate(pageable.size());
  Recording recording;
  for (wire::Record& record : session.opening()) recording.apply(std::move(record));
  const auto firesAfterCopyingTo = [&](void* to) {
    session.executor().copy(to, from.data(), pageable.size());
    session.advance(20);
    recording.apply(session.takeActivity());
    const std::int64_t firstStepNs = recording.steps().runs().front().span.startNs;
    return std::ranges::count(adviseOnRange(recording, {firstStepNs, INT64_MAX}), "pageable_copies", &Advice::rule) > 0;
  };
  session.advance(1);
  EXPECT_FALSE(firesAfterCopyingTo(onDevice.data()));
  EXPECT_TRUE(firesAfterCopyingTo(pageable.data()));
}

}  // namespace
}  // namespace isobar::profiler
