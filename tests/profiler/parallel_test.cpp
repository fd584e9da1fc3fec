#include <gtest/gtest.h>

#include <random>

#include "engine/core/error.h"
#include "profiler/compare/fits.h"
#include "profiler/trace/findings.h"
#include "profiler/trace/rank_merger.h"
#include "profiler/trace/rank_totals.h"
#include "profiler/trace/tracer.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

void addPoint(wire::Curve& curve, double x, double seconds, double work) {
  curve.add_x(x);
  curve.add_seconds(seconds);
  curve.add_work(work);
}

TEST(Fits, FindTheLatencyTheRateAndTheSerialShareUnderNoise) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit(0, 1);
  const auto noise = [&] { return 0.99 + 0.02 * unit(random); };
  for (int draw = 0; draw < 50; ++draw) {
    const LinkFit link{1e-6 + 2e-5 * unit(random), 1e9 + 6e10 * unit(random)};
    wire::Curve copies;
    for (double bytes = 16; bytes < 3e8; bytes *= 4) addPoint(copies, bytes, noise() * link.secondsFor(bytes), bytes);
    EXPECT_NEAR(fitLink(copies).latencySeconds / link.latencySeconds, 1, 0.01);
    EXPECT_NEAR(fitLink(copies).bytesPerSecond / link.bytesPerSecond, 1, 0.015);

    const double serial = unit(random) / 2;
    wire::Curve scaling;
    for (const double count : {1, 2, 4, 8, 16}) addPoint(scaling, count, noise() * (serial + (1 - serial) / count), 7);
    EXPECT_NEAR(serialShare(scaling), serial, 0.015);
  }
}

TEST(Curves, ANewStudyReplacesItsOwnKindAlone) {
  Findings findings;
  const auto add = [&](wire::Curve::Study study, const char* name, bool begins, double seconds = 1) {
    wire::Record record;
    record.mutable_curve()->set_study(study);
    record.mutable_curve()->set_name(name);
    record.mutable_curve()->set_begins(begins);
    addPoint(*record.mutable_curve(), 1, seconds, 1);
    findings.apply(record);
  };
  add(wire::Curve::SCALING, "threads", true);
  add(wire::Curve::SCALING, "ranks", false);
  add(wire::Curve::SCALING, "ranks", false);
  add(wire::Curve::ROUND_TRIP, "graph", true);
  Findings reopened;
  for (const wire::Record& record : findings.records()) reopened.apply(record);
  EXPECT_EQ(reopened.curves().size(), 3);
  add(wire::Curve::SCALING, "threads", true);
  EXPECT_EQ(findings.curves().size(), 2);
  EXPECT_THAT([&] { add(wire::Curve::SCALING, "threads", true, NAN); },
              tests::throwsSaying<engine::InputError>("impossible"));
}

TEST(RankMerger, PutsAnotherHostsEventsOnRankZerosClock) {
  constexpr std::int64_t kLead = 5'000'000'000;
  std::vector<wire::Activity> activities;
  for (const int rank : {0, 1}) {
    ActivityBuilder own;
    const std::int64_t now = 1000 + rank * kLead;
    own.add({own.track("Host", "Launches", kCallingTrackOrder), own.type(wire::EventType::KERNEL, "winds"), now,
             now + 100 + 200 * rank, 1, 1});
    const std::uint32_t end =
        own.type(rank == 0 ? wire::EventType::SEND : wire::EventType::RECEIVE, "Halo", {}, 0, 1 - rank);
    own.add({own.track("", kMessageTrackName, 0), end, now + 100 - 10 * rank, now + 100 - 10 * rank, 1, -9, 64});
    activities.push_back(own.take());
  }
  ActivityBuilder merged;
  RankMerger(merged).add(activities, std::array<std::int64_t, 2>{0, kLead});
  const wire::Activity activity = merged.take();
  const std::vector<Event> events = unpackEvents(activity.events());
  ASSERT_EQ(events.size(), 4);
  EXPECT_EQ(events[1].startNs, 1000);
  EXPECT_NE(events[0].correlation, events[1].correlation);
  EXPECT_EQ(activity.new_types(static_cast<int>(events[3].type)).kind(), wire::EventType::RECEIVE);
  EXPECT_GT(events[3].startNs, events[2].startNs) << "a message arrives after it leaves";
  EXPECT_EQ(activity.steps_size(), 1);

  Totals totals;
  totals.add(activity);
  EXPECT_DOUBLE_EQ(RankTotals(totals).imbalance(), 0.5);
  EXPECT_EQ(RankTotals(totals).sent.at({0, 1}).bytes, 64);
}

}  // namespace
}  // namespace isobar::profiler
