#include <random>

#include "profiler/formats/trace_emitter.h"
#include "profiler/trace/event_search.h"
#include "profiler/trace/statistics.h"
#include "tests/profiler/formats/made_traces.h"

namespace isobar::profiler {
namespace {

TEST(TraceEmitter, PastItsBoundEventsCountInTheTotalsAlone) {
  Recording recording;
  TraceEmitter emitter([&](wire::Record&& record) { recording.apply(std::move(record)); });
  emitter.mostInDetail = 25;
  ProgramTrace trace(emitter.types(), 0);
  emitter.begin({}, {});
  for (std::int64_t count = 1; count <= 50; ++count) {
    trace.add({trace.streamRow(1, 0, 1), trace.kernelType("k", {}), 10 * count, 10 * count + 3});
    if (count % 10 == 0) emitter.emitEvents(trace, 0);
  }
  EXPECT_EQ(recording.events().size(), 20);
  EXPECT_EQ(recording.eventsOmitted(), 30);
  EXPECT_EQ(recording.totals().ofKind(wire::EventType::KERNEL).count, 50);
}

/// Kernels, copies and calls that overlap at random, in batches that come out of order as a live program's do.
class RandomTrace : public testing::Test {
 protected:
  static constexpr int kLengthNs = 60000;

  RandomTrace() {
    TraceEmitter emitter([this](wire::Record&& record) { recording.apply(std::move(record)); });
    ProgramTrace trace(emitter.types(), 0);
    emitter.begin({}, {});
    const std::array types{trace.kernelType("first", {}), trace.kernelType("Second", {}), trace.copyType(1, false),
                           trace.type(wire::EventType::API_CALL, "call")};
    for (int count = 1; count <= 3000; ++count) {
      const std::uint32_t type = types[random() % 4];
      const std::int64_t startNs = below(kLengthNs);
      events.push_back({type == 3 ? trace.threadRow(1, 1) : trace.streamRow(1, 0, below(3)), type, startNs,
                        startNs + below(60), 0, 1 + startNs / 30});
      trace.add(events.back());
      if (count % 300 == 0) emitter.emitEvents(trace, 0);
    }
    recording.settle();
  }

  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random() % limit); }
  Event at(const EventPlace& place) const { return recording.events().lanes(place.track)[place.lane][place.index]; }

  std::mt19937 random{4};
  std::vector<Event> events;
  Recording recording;
};

TEST_F(RandomTrace, IsStackedNoDeeperThanItOverlapsAndACopyIsNotDisturbed) {
  ASSERT_EQ(recording.events().size(), events.size());
  for (const Lane* lane : recording.events().allLanes()) {
    const std::vector<Lane>& stack = recording.events().lanes((*lane)[0].track);
    for (const TimeSpan& span : lane->spans()) {
      for (const Lane* above = stack.data(); above < lane; ++above)
        ASSERT_LT(above->touching(span.startNs, span.startNs).first,
                  above->touching(span.startNs, span.startNs).second);
    }
  }
  EventStore copy = recording.events();
  copy.add({.startNs = 99999, .endNs = 99999});
  EXPECT_EQ(copy.lanes(0)[0].size(), recording.events().lanes(0)[0].size() + 1);
}

TEST_F(RandomTrace, StatisticsAgreeWithCountingByHand) {
  for (int trial = 0; trial < 30; ++trial) {
    const std::int64_t fromNs = 100 + below(kLengthNs / 2);
    const TimeSpan span{fromNs, fromNs + 2000 + below(kLengthNs / 3)};
    std::vector<std::int64_t> durations;
    std::vector<int> running(kLengthNs + 60);
    for (const Event& event : events) {
      if (event.type == 0 && event.endNs >= span.startNs && event.startNs <= span.endNs)
        durations.push_back(event.durationNs());
      for (auto ns = event.startNs; ns < event.endNs; ++ns) running[ns] |= event.type < 2 ? 1 : event.type == 2 ? 2 : 0;
    }
    std::ranges::sort(durations);
    const std::vector<NameStatistics> rows = statisticsByName(recording, span);
    const NameStatistics& row = *std::ranges::find(rows, "first", &NameStatistics::name);
    ASSERT_EQ(row.count, durations.size());
    ASSERT_EQ(row.totalNs, std::accumulate(durations.begin(), durations.end(), std::int64_t{0}));
    ASSERT_EQ(row.medianNs, durations[(durations.size() - 1) / 2]);
    ASSERT_EQ(row.p95Ns, durations[static_cast<std::size_t>(std::ceil(0.95 * durations.size() - 1e-9)) - 1]);
    ASSERT_EQ(std::accumulate(row.histogram.begin(), row.histogram.end(), std::uint64_t{0}), row.count);
    ASSERT_EQ(std::accumulate(row.histogram.begin() + 30, row.histogram.end(), std::uint64_t{0}),
              std::ranges::count_if(durations, [&](std::int64_t ns) { return ns >= row.edgeNs(30); }));
    ASSERT_EQ(rows.back().name, "call");

    const auto timeWith = [&](int state) { return std::count(&running[span.startNs], &running[span.endNs], state); };
    const DeviceUse use = deviceUse(recording, span).at(0);
    ASSERT_EQ(use.idleNs(), timeWith(0));
    ASSERT_EQ(use.overlapNs(), timeWith(3));
    ASSERT_EQ(use.copyNs, timeWith(2) + timeWith(3));
  }
}

TEST_F(RandomTrace, SearchVisitsEveryMatchOnceInEitherDirection) {
  const std::vector<bool> types = typesNamed(recording.totals(), "sEcO");
  std::vector<std::int64_t> expected;
  for (const Event& event : events) {
    if (event.type == 1) expected.push_back(event.startNs);
  }
  for (const bool isForward : {true, false}) {
    std::ranges::sort(expected, [&](std::int64_t a, std::int64_t b) { return isForward ? a < b : a > b; });
    std::vector<std::int64_t> found;
    for (std::optional place = EventPlace{isForward ? INT64_MIN : INT64_MAX};
         (place = findEvent(recording, types, *place, isForward));)
      found.push_back(at(*place).startNs);
    EXPECT_EQ(found, expected);
  }
}

TEST_F(RandomTrace, EveryPieceOfWorkWithACallHasOneLink) {
  for (int trial = 0; trial < 200; ++trial) {
    const std::int64_t id = 1 + below(kLengthNs / 30);
    const auto count = [&](bool isCall) {
      return std::ranges::count_if(
          events, [&](const Event& event) { return event.correlation == id && (event.type == 3) == isCall; });
    };
    const std::vector<LaunchLink> links = launchLinks(recording, {id, 0});
    ASSERT_EQ(std::ssize(links), count(true) > 0 ? count(false) : 0);
    for (const LaunchLink& link : links) ASSERT_TRUE(at(link.call).type == 3 && at(link.work).correlation == id);
  }
}

TEST(Names, AreShortenedOnlyWhereTheyAreCpp) {
  EXPECT_EQ(readableName(demangle("_ZN2at6native12_GLOBAL__N_14fillILi4ENS0_3OneIfEEEEviT0_")), "fill<4, One<float>>");
  EXPECT_EQ(readableName("void a::b<c::d(int)::{lambda(float)#1}>(int, e<f>)"), "b<d(int)::{lambda(float)#1}>");
  for (const char* plain : {"volta_sgemm_64x64_nt", "Memset (Device)", "()", "::", "_Zq"})
    EXPECT_EQ(readableName(demangle(plain)), plain);
  EXPECT_EQ(callName("cudaMemcpy_v3020"), "cudaMemcpy");
  EXPECT_EQ(callName("cuMemsetD32"), "cuMemsetD32");
}

}  // namespace
}  // namespace isobar::profiler
