#include <random>

#include "engine/core/error.h"
#include "profiler/capture/capture_file.h"
#include "profiler/capture/frame_codec.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/totals.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

using engine::InputError;
using engine::Overwrite;
using tests::readFile;
using tests::throwsSaying;
using tests::writeFile;

class Capture : public testing::Test {
 protected:
  Capture() {
    CaptureWriter writer(path, Overwrite::Refuse);
    for (int i = 0; i < 6; ++i) {
      wire::Record record;
      if (i == 0) record.mutable_run()->set_title("a run");
      for (int value = 0; value < 7 * i; ++value) record.mutable_frame()->add_values(value * 1.37F);
      written.push_back(record.SerializeAsString());
      writer.write(record);
    }
    writer.finish();
    bytes = readFile(path);
  }

  CaptureEnd read() {
    found.clear();
    return readCapture(path, [this](wire::Record&& record, double) {
      found.push_back(record.SerializeAsString());
      return true;
    });
  }

  tests::ScratchFolder folder;
  std::filesystem::path path = folder / "a storm é.isobar";
  std::string bytes;
  std::vector<std::string> written;
  std::vector<std::string> found;
};

TEST_F(Capture, ReadsBackWhole) {
  EXPECT_EQ(read(), CaptureEnd::Whole);
  EXPECT_EQ(found, written);
}

TEST_F(Capture, TheIndexLeadsFromTheEndToEveryRecord) {
  const auto recordAt = [&](std::uint64_t offset) {
    FrameDecoder decoder;
    decoder.feed(streamHeader() + bytes.substr(offset));
    wire::Record record;
    EXPECT_TRUE(decoder.next(record));
    return record;
  };
  std::uint64_t offset = 0;
  std::memcpy(&offset, &bytes[bytes.size() - 8], 8);
  const wire::Index index = recordAt(offset).index();
  ASSERT_EQ(index.offset_delta_size(), 6);
  offset = 0;
  for (int i = 0; i < 6; ++i) EXPECT_EQ(recordAt(offset += index.offset_delta(i)).SerializeAsString(), written[i]);
}

TEST_F(Capture, CutAnywhereItGivesItsWholeRecordsAndSaysSo) {
  std::size_t before = 0;
  for (std::size_t size = 0; size < bytes.size() - 8; ++size) {
    writeFile(path, bytes.substr(0, size));
    try {
      ASSERT_EQ(read(), CaptureEnd::CutOff);
    } catch (const InputError& error) {
      ASSERT_EQ(before, 0) << error.what();
    }
    ASSERT_TRUE(std::equal(found.begin(), found.end(), written.begin()));
    ASSERT_GE(found.size(), std::exchange(before, found.size()));
  }
  EXPECT_EQ(before, written.size());
}

TEST_F(Capture, AFlippedBitAnywhereIsRefusedOrHarmless) {
  std::mt19937 random(7);
  std::size_t refused = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ 1 << random() % 8);
    writeFile(path, damaged);
    try {
      ASSERT_EQ(read(), CaptureEnd::Whole) << "byte " << at;
      ASSERT_EQ(found, written) << "byte " << at;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::StartsWith(path.string()));
      ++refused;
    }
  }
  EXPECT_GT(refused, bytes.size() * 9 / 10);
}

TEST_F(Capture, OtherFilesAreNamedForWhatTheyAre) {
  const auto reading = [this](const std::string& content) {
    writeFile(path, content);
    return [this] { read(); };
  };
  EXPECT_THAT(reading(""), throwsSaying<InputError>("is empty."));
  EXPECT_THAT(reading("{\"traceEvents\": []}"), throwsSaying<InputError>("is not in Isobar's format."));
  EXPECT_THAT(reading(std::string("ISOBAR\x09\x00", 8)), throwsSaying<InputError>("has format version 9"));
  remove(path);
  EXPECT_THAT([this] { read(); }, throwsSaying<InputError>("No such file"));
}

TEST_F(Capture, AnExistingFileSurvivesARefusalAndAnAbandonedWrite) {
  EXPECT_THAT([this] { CaptureWriter(path, Overwrite::Refuse); }, throwsSaying<InputError>("already exists"));
  CaptureWriter(path, Overwrite::Allow).write({});
  EXPECT_EQ(readFile(path), bytes);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Capture, TheStreamDecodesFromPiecesOfAnySize) {
  std::mt19937 random(3);
  FrameDecoder decoder;
  for (std::size_t at = 0, size = 0; at < bytes.size() - 8; at += size) {
    size = std::min<std::size_t>(1 + random() % 23, bytes.size() - 8 - at);
    decoder.feed(bytes.substr(at, size));
    for (wire::Record record; decoder.next(record) && !record.has_index();) found.push_back(record.SerializeAsString());
  }
  EXPECT_EQ(found, written);
}

TEST(Activity, EventsSurvivePackingAndTotalsMatchThem) {
  constexpr std::int64_t kOrigin = 1'700'000'000'000'000'001;  // Beyond what a double holds exactly.
  ActivityBuilder builder(kOrigin);
  std::mt19937 random(5);
  std::vector<Event> events;
  std::uint64_t kernelNs = 0;
  for (std::int64_t i = 0; i < 500; ++i) {
    const bool isKernel = random() % 3 != 0;
    const std::uint32_t type =
        builder.type(isKernel ? wire::EventType::KERNEL : wire::EventType::COPY, std::to_string(random() % 4));
    const std::int64_t duration = random() % 5000;
    events.push_back({builder.track("GPU", std::to_string(random() % 3), 0), type, 100 * i, 100 * i + duration,
                      1 + i / 50, i, random()});
    kernelNs += isKernel ? duration : 0;
  }
  std::vector<Event> shuffled = events;
  std::ranges::shuffle(shuffled, random);
  for (Event event : shuffled) {
    event.startNs += kOrigin;
    event.endNs += kOrigin;
    builder.add(event);
  }
  wire::Activity activity = builder.take();
  EXPECT_EQ(unpackEvents(activity.events()), events);

  omitEvents(activity);
  Totals totals;
  totals.add(activity);
  EXPECT_EQ(totals.ofKind(wire::EventType::KERNEL).totalNs, kernelNs);
  EXPECT_EQ(totals.steps(), 10);
  EXPECT_EQ(totals.eventsOmitted(), 500);
}

TEST(Activity, TheTypicalTimeIgnoresInterruptionsAndTheDistantPast) {
  ActivityBuilder builder;
  Totals totals;
  for (std::int64_t i = 0; i < 1000; ++i) {
    const std::int64_t duration = i < 800 ? 7 : i % 5 == 0 ? 9000 : 100;
    builder.add({builder.stepTrack(), builder.type(wire::EventType::KERNEL, "k"), 10000 * i, 10000 * i + duration});
    if (i % 300 == 99) totals.add(builder.take());
  }
  EXPECT_EQ(totals.ofType(0).typicalNs(), 100);
  EXPECT_EQ(totals.ofType(0).recentNs.size(), Tally::kRecent);
}

TEST(Activity, InconsistentColumnsAreRefused) {
  ActivityBuilder builder;
  builder.add({builder.stepTrack(), builder.type(wire::EventType::RANGE, "Step"), 1, 2});
  const wire::Activity good = builder.take();
  wire::Activity bad = good;
  bad.mutable_events()->set_type(0, 1);
  EXPECT_THAT([&] { Totals().add(bad); }, throwsSaying<InputError>("never declared"));
  bad = good;
  bad.mutable_events()->add_bytes(1);
  EXPECT_THAT([&] { Totals().add(bad); }, throwsSaying<InputError>("different lengths"));
  bad = good;
  bad.mutable_events()->set_duration(0, ~0ULL);
  EXPECT_THAT([&] { unpackEvents(bad.events()); }, throwsSaying<InputError>("impossible time"));
}

TEST(FramePacking, KeepsEveryValueWithinItsShareOfTheRange) {
  std::mt19937 random(5);
  std::normal_distribution<float> normal;
  FramePacking packer;
  FramePacking unpacker;
  for (int trial = 0; trial < 300; ++trial) {
    const float middle = std::ldexp(normal(random), static_cast<int>(random() % 240) - 120);
    const float spread = std::ldexp(middle, 2 - static_cast<int>(random() % 30));
    wire::FieldFrame frame;
    frame.set_level(trial % 3);
    for (int cell = 0; cell < 50; ++cell)
      frame.add_values(cell > 1 && random() % 9 == 0 ? NAN : middle + spread * normal(random));
    const wire::FieldFrame back = unpacker.unpack(packer.pack(frame));
    double least = INFINITY;
    double most = -INFINITY;
    for (const float value : frame.values())
      std::tie(least, most) = std::pair(std::fmin(least, value), std::fmax(most, value));
    const auto allowed = static_cast<float>(std::max((most - least) / 2048, 0x1p-24 * std::max(most, -least)));
    ASSERT_THAT(back.values(), testing::Pointwise(testing::NanSensitiveFloatNear(allowed), frame.values())) << trial;
  }
  wire::PackedFrame damaged;
  damaged.add_missing_delta(0);
  EXPECT_THROW(unpacker.unpack(damaged), engine::InputError);
}

}  // namespace
}  // namespace isobar::profiler
