#include "profiler/trace/recording.h"

#include <random>

#include "engine/core/error.h"
#include "engine/registry.h"
#include "profiler/capture/capture_file.h"
#include "profiler/session/session.h"
#include "tests/support/programs.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

/// Bursts and long waits, with events of no length among them.
std::vector<Event> randomEvents(std::mt19937& random, std::size_t count) {
  std::vector<Event> events;
  for (std::int64_t now = -500; events.size() < count;) {
    const std::int64_t start = now + random() % (1U << random() % 12);
    now = start + random() % (1U << random() % 10);
    events.push_back({.type = static_cast<std::uint32_t>(events.size()), .startNs = start, .endNs = now});
  }
  return events;
}

std::size_t longestByScan(const std::vector<Event>& events, std::size_t first, std::size_t last) {
  return std::ranges::max_element(events.begin() + first, events.begin() + last, {}, &Event::durationNs)
         - events.begin();
}

TEST(Lane, TheIndexAgreesWithALinearScanAsItGrowsAndShrinks) {
  std::mt19937 random(1);
  std::vector<Event> events;
  Lane lane;
  for (const Event& event : randomEvents(random, 3000)) {
    lane.append(events.emplace_back(event));
    if (random() % 700 == 0) {
      const std::int64_t cut = events[random() % events.size()].endNs;
      EXPECT_EQ(lane.dropEndedBefore(cut), std::erase_if(events, [cut](const Event& old) { return old.endNs < cut; }));
    }
    const std::size_t first = random() % events.size();
    const std::size_t last = first + 1 + random() % (events.size() - first);
    ASSERT_EQ(lane[lane.longest(first, last)], events[longestByScan(events, first, last)]);
  }
}

TEST(Lane, SlicesCoverEveryVisibleEventOnceAndNumberAtMostTwoAPixel) {
  std::mt19937 random(2);
  const std::vector<Event> events = randomEvents(random, 20000);
  Lane lane;
  for (const Event& event : events) lane.append(event);
  constexpr std::int64_t kPixels = 200;
  for (int trial = 0; trial < 300; ++trial) {
    const std::int64_t pixel = 1 + random() % (1U << random() % 17);
    const std::int64_t from = events[random() % events.size()].startNs - pixel * (random() % kPixels);
    const std::int64_t to = from + kPixels * pixel;
    const auto isVisible = [&](const Event& event) { return event.endNs >= from && event.startNs <= to; };
    const std::vector<Slice> slices = lane.slices(from, to, pixel);
    ASSERT_LE(slices.size(), 2 * (kPixels + 2));
    const std::size_t first = std::ranges::find_if(events, isVisible) - events.begin();
    std::size_t next = first;
    for (const Slice& slice : slices) {
      ASSERT_EQ(slice.startNs, events[next].startNs);
      ASSERT_EQ(slice.longest, longestByScan(events, next, next + slice.count));
      ASSERT_TRUE(slice.count == 1 || slice.endNs - slice.startNs < pixel);
      next += slice.count;
    }
    ASSERT_EQ(next - first, std::ranges::count_if(events, isVisible));
  }
}

TEST(EventStore, StacksOverlapsAndStaysWithinItsCapacity) {
  EventStore store(1000);
  for (std::int64_t i = 0; i < 10000; ++i) {
    store.add({.startNs = 10 * i, .endNs = 10 * i + 25});
    ASSERT_LE(store.size(), 1000);
  }
  EXPECT_EQ(store.lanes(0).size(), 3);
  EXPECT_EQ(store.size() + store.dropped(), 10000);
  EXPECT_GT(store.size(), 450);
  EXPECT_EQ(store.lanes(0)[0][store.lanes(0)[0].size() - 1].startNs, 99990);
}

TEST(StepIndex, MapsTimeToStepsAndBackThroughALoop) {
  StepIndex index;
  for (std::int64_t i = 0; i < 8; ++i) index.add({1 + i % 5, 1, {100 + 100 * i, 150 + 100 * i}});
  EXPECT_EQ(index.stepAt(99), 0);
  EXPECT_EQ(index.stepAt(220), 2);
  EXPECT_EQ(index.stepAt(299), 2);
  EXPECT_EQ(index.stepAt(610), 1);
  EXPECT_EQ(index.spanOf(2).value().startNs, 700);
  EXPECT_EQ(index.spanOf(5).value().startNs, 500);
  EXPECT_FALSE(index.spanOf(6));
}

TEST(StepIndex, KeepsEveryStepReachableInBoundedMemory) {
  StepIndex index(100);
  for (std::int64_t step = 1; step <= 20000; ++step) index.add({step, 1, {1000 * step, 1000 * step + 1000}, 7});
  EXPECT_LE(index.runs().size(), 100);
  for (std::int64_t step = 1; step <= 20000; step += 37)
    ASSERT_EQ(index.stepAt(index.spanOf(step).value().startNs + 500), step);
}

TEST(FrameStore, ThinsEvenlyAndRemembersTheWholeRange) {
  FrameStore store(20, 30 * sizeof(float));
  const auto add = [&](int field, int step) {
    wire::FieldFrame frame;
    frame.set_field(field);
    frame.set_step(step);
    frame.add_values(step == 501 ? 7.0F : 1.0F);
    store.add(frame);
  };
  for (int step = 0; step <= 1000; ++step) add(0, step);
  for (int step = 0; step <= 1000; ++step) ASSERT_NEAR(store.nearest({}, step)->step(), step, 60);
  EXPECT_EQ(store.slices().at({}).most, 7);
  for (int step = 0; step <= 100; ++step) add(1, step);
  EXPECT_EQ(store.slices().at({0, 0}).byStep.size() + store.slices().at({1, 0}).byStep.size(), 30);
  EXPECT_EQ(store.nearest({1, 0}, 1000)->step(), 100);
  EXPECT_EQ(store.nearest({2, 0}, 0), nullptr);
}

class RecordedRun : public testing::Test {
 protected:
  RecordedRun() {
    const engine::WorkloadType& type = engine::workloadType("olam");
    Session session(engine::chooseDevice("openmp"), type, engine::Settings(type.parameters, {{"nxp", "3"}}), {});
    records = session.opening();
    for (int round = 0; round < 3; ++round) {
      records.push_back(session.setShape("winds", {8 << round, 1}));
      session.advance(4);
      records.push_back(session.frame({}, session.step()));
      records.push_back(session.takeActivity());
    }
    for (wire::Record record : records) live.apply(std::move(record));
  }

  std::vector<wire::Record> records;
  Recording live;
};

TEST_F(RecordedRun, SavedAndOpenedItIsTheSame) {
  const tests::ScratchFolder folder;
  CaptureWriter writer(folder / "a.isobar", engine::Overwrite::Refuse);
  live.save(writer);
  writer.finish();
  Recording opened;
  readCapture(folder / "a.isobar",
              [&](wire::Record&& record, double) { return opened.apply(std::move(record)), true; });

  EXPECT_EQ(opened.run().title(), live.run().title());
  EXPECT_EQ(opened.mesh()->SerializeAsString(), live.mesh()->SerializeAsString());
  const wire::Shape& shape = opened.kernel("winds")->current().shape();
  EXPECT_EQ(shape.x(), 32);
  EXPECT_EQ(opened.launches("winds", shape).count, 12);
  EXPECT_EQ(opened.launches("winds", shape).totalNs, live.launches("winds", shape).totalNs);
  EXPECT_EQ(opened.frames().nearest({}, 7)->SerializeAsString(), live.frames().nearest({}, 8)->SerializeAsString());
  EXPECT_EQ(opened.steps().spanOf(5).value().endNs, live.steps().spanOf(5).value().endNs);
  ASSERT_EQ(opened.events().size(), live.events().size());
  const Lane& launches = live.events().lanes(0).front();
  for (std::size_t i = 0; i < launches.size(); ++i) ASSERT_EQ(opened.events().lanes(0).front()[i], launches[i]);
}

TEST(StoredCapture, OneOfFormatVersion1OpensWhole) {
  Recording opened;
  const CaptureEnd end = readCapture(tests::storedFolder() / "gpu-run.isobar", [&](wire::Record&& record, double) {
    return opened.apply(std::move(record)), true;
  });
  EXPECT_EQ(end, CaptureEnd::Whole);
  EXPECT_EQ(opened.run().title(), "baroclinic-wave, NXP 3, 10 levels, fp32");
  EXPECT_EQ(opened.run().device().architecture(), "9.0");
  EXPECT_EQ(opened.mesh()->cell_sides_size(), 92);
  EXPECT_EQ(opened.totals().steps(), 4);
  EXPECT_EQ(opened.frames().slices().size(), 2);
  EXPECT_NEAR(opened.frames().nearest({1, 0}, 4)->values(0), 1000, 5);
  const wire::Shape& shape = opened.kernel("columnSolve")->current().shape();
  EXPECT_EQ(opened.launches("columnSolve", shape).count, 12);
  EXPECT_GT(opened.launches("columnSolve", shape).typicalNs(), 0);
  EXPECT_GT(opened.findings().counters("columnSolve", shape)->achieved_occupancy(), 0);
  EXPECT_GT(opened.events().size(), 2 * 4 * 19);
}

TEST_F(RecordedRun, RecordsThatContradictItAreRefused) {
  const auto applying = [&](auto spoil) {
    wire::Record record = records[records.size() - 2];
    spoil(*record.mutable_frame());
    return [this, record] { live.apply(wire::Record(record)); };
  };
  using tests::throwsSaying;
  EXPECT_THAT(applying([](auto& frame) { frame.add_values(1); }), throwsSaying<engine::InputError>("wrong size"));
  EXPECT_THAT(applying([](auto& frame) { frame.set_field(99); }), throwsSaying<engine::InputError>("field"));
  EXPECT_THAT(applying([](auto& frame) { frame.set_level(-1); }), throwsSaying<engine::InputError>("level"));
  EXPECT_THAT(applying([](auto& frame) { frame.set_step(-1); }), throwsSaying<engine::InputError>("step number"));
  records[1].mutable_mesh()->set_cell_corners(0, 1000);
  EXPECT_THAT([&] { Recording().apply(std::move(records[1])); }, throwsSaying<engine::InputError>("mesh"));
}

/// Checksums catch damage on disk; this is what a faulty writer might produce. It earns its keep under the sanitizers.
TEST_F(RecordedRun, MutatedRecordsAreTakenOrRefusedButNeverCrash) {
  std::mt19937 random(4);
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const std::size_t victim = random() % records.size();
    std::string bytes = records[victim].SerializeAsString();
    bytes[random() % bytes.size()] = static_cast<char>(random());
    wire::Record mutated;
    if (!mutated.ParseFromString(bytes)) continue;
    try {
      Recording recording;
      for (std::size_t i = 0; i < records.size(); ++i)
        recording.apply(wire::Record(i == victim ? mutated : records[i]));
      recording.steps().stepAt(1000);
    } catch (const engine::InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 10);
}

}  // namespace
}  // namespace isobar::profiler
