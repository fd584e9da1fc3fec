// The worker over real pipes, as a view drives it.

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <random>

#include "app/worker/link.h"
#include "app/worker/serve.h"
#include "engine/core/output_file.h"
#include "profiler/capture/frame_codec.h"
#include "profiler/capture/shapes.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/totals.h"
#include "tests/support/backends.h"
#include "tests/support/probing_kernels.h"
#include "tests/support/programs.h"

namespace isobar::app {
namespace {

using testing::HasSubstr;

struct Pipe {
  Pipe() {
    std::signal(SIGPIPE, SIG_IGN);
    if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe");
  }
  ~Pipe() { std::ranges::for_each(ends, close); }

  wire::Record nextRecord() {
    for (wire::Record record;;) {
      if (decoder.next(record)) return record;
      pollfd waiting{ends[0], POLLIN, 0};
      std::array<char, 65536> bytes{};
      const ssize_t count = poll(&waiting, 1, 30000) > 0 ? read(ends[0], bytes.data(), bytes.size()) : 0;
      if (count <= 0) throw std::runtime_error("the worker fell silent");
      decoder.feed({bytes.data(), static_cast<std::size_t>(count)});
    }
  }

  std::array<int, 2> ends{};
  profiler::FrameDecoder decoder;
};

class Worker : public tests::BackendTest {
 protected:
  Worker() { engine::writeAll(commands.ends[1], profiler::streamHeader()); }
  ~Worker() override {
    close(std::exchange(commands.ends[1], -1));
    close(std::exchange(records.ends[0], -1));
  }

  void send(const std::function<void(wire::Command&)>& fill) {
    wire::Command command;
    fill(command);
    engine::writeAll(commands.ends[1], profiler::encodeFrame(command));
  }

  wire::Record await(const std::function<bool(const wire::Record&)>& wanted) {
    for (;;) {
      wire::Record record = records.nextRecord();
      if (record.has_run()) totals = {};
      if (record.has_activity()) totals.add(record.activity());
      if (record.has_frame()) frame = record.frame();
      if (record.has_readings()) readings[record.readings().step()] = record.readings();
      if (wanted(record)) return record;
    }
  }
  wire::Status awaitStatus(wire::Status::State state, std::int64_t step) {
    return await([=](auto& r) { return r.has_status() && r.status().state() == state && r.status().step() == step; })
        .status();
  }

  void start(const std::map<std::string, std::string>& settings = {{"nxp", "6"}, {"levels", "12"}}) {
    send([&](auto& c) {
      c.mutable_start()->set_backend(GetParam());
      c.mutable_start()->mutable_settings()->insert(settings.begin(), settings.end());
    });
  }
  void playTo(std::int64_t step) {
    send([=](auto& c) { c.mutable_play()->set_until_step(step); });
    awaitStatus(wire::Status::FINISHED, step);
  }

  void ask(wire::Query::Kind kind, std::int64_t first, std::int64_t last, bool follows = false) {
    send([=](auto& c) {
      wire::Query& query = *c.mutable_query();
      query.set_asker("test");
      query.set_kind(kind);
      query.set_first_step(first);
      query.set_last_step(last);
      query.set_follows(follows);
      query.add_places()->set_latitude(40);
      query.add_places()->set_longitude(60);
    });
  }
  wire::Answer awaitAnswer(std::int64_t lastStep) {
    return await([=](auto& r) { return r.answer().progress() == 1 && r.answer().last_step() == lastStep; }).answer();
  }

  std::map<std::int64_t, wire::Readings> readings;
  Pipe commands;
  Pipe records;
  profiler::Totals totals;
  wire::FieldFrame frame;
  std::future<void> worker = std::async(std::launch::async, serve, commands.ends[0], records.ends[1]);
};
ON_EVERY_BACKEND(Worker);

TEST_P(Worker, PlaysStepsResetsAndShowsAnEarlierMoment) {
  EXPECT_EQ(await(&wire::Record::has_hello).hello().workloads(0).name(), "olam");
  start();
  EXPECT_EQ(await(&wire::Record::has_mesh).mesh().cell_sides_size(), 362);
  playTo(13);
  const wire::FieldFrame at13 = frame;
  EXPECT_EQ(at13.step(), 13);
  playTo(40);
  EXPECT_EQ(totals.steps(), 40);

  send([](auto& c) { c.mutable_show()->set_step(13); });
  EXPECT_EQ(await(&wire::Record::has_frame).frame().SerializeAsString(), at13.SerializeAsString());
  send([](auto& c) { c.mutable_step(); });
  awaitStatus(wire::Status::PAUSED, 41);
  EXPECT_EQ(frame.step(), 41);
  EXPECT_EQ(totals.steps(), 41);

  send([](auto& c) { c.mutable_reset(); });
  awaitStatus(wire::Status::PAUSED, 0);
  playTo(13);
  EXPECT_EQ(frame.SerializeAsString(), at13.SerializeAsString());
}

TEST_P(Worker, AnswersFromTheStepsThatItWouldShow) {
  start();
  playTo(20);
  std::vector<double> sum(frame.values_size());
  std::vector<float> atPlace;
  ask(wire::Query::PROFILE, 0, 0, true);
  awaitAnswer(20);
  for (int step = 9; step <= 13; ++step) {
    send([=](auto& c) { c.mutable_show()->set_step(step); });
    const wire::Answer profile = awaitAnswer(step);
    ASSERT_EQ(profile.values_size(), 12);
    atPlace.push_back(profile.values(0));
    std::ranges::transform(sum, frame.values(), sum.begin(), std::plus());
  }
  EXPECT_NE(atPlace.front(), atPlace.back());
  ask(wire::Query::SERIES, 9, 13);
  EXPECT_THAT(awaitAnswer(13).values(), testing::ElementsAreArray(atPlace));
  ask(wire::Query::TIME_MEAN, 9, 13);
  const wire::Answer mean = awaitAnswer(13);
  ASSERT_EQ(mean.values_size(), sum.size());
  for (int cell = 0; cell < mean.values_size(); ++cell) ASSERT_FLOAT_EQ(mean.values(cell), sum[cell] / 5);
  ask(wire::Query::VOLUME, 13, 13);
  const wire::Answer volume = awaitAnswer(13);
  ASSERT_EQ(volume.values_size(), 12 * sum.size());
  EXPECT_TRUE(std::equal(frame.values().begin(), frame.values().end(), volume.values().begin()));
  ask(wire::Query::SECTION, 30, 40);
  EXPECT_THAT(awaitAnswer(0).refusal(), HasSubstr("has not reached"));
}

TEST_P(Worker, QueriesAreBoundedAndLeaveAPlayingRunAsItWouldBe) {
  start();
  playTo(900);
  const std::string undisturbed = frame.SerializeAsString();
  start();
  playTo(600);
  send([](auto& c) { c.mutable_play(); });
  ask(wire::Query::ZONAL_MEAN, 100, 600);
  const wire::Answer mean = awaitAnswer(600);
  EXPECT_EQ(mean.first_step(), 100);
  EXPECT_EQ(mean.samples(), 126);
  await([](auto& r) { return r.status().step() >= 900; });
  send([](auto& c) { c.mutable_show()->set_step(900); });
  await([](auto& r) { return r.status().state() == wire::Status::PAUSED && r.has_status(); });
  EXPECT_EQ(frame.SerializeAsString(), undisturbed);
}

TEST_P(Worker, ASeriesAndTheReadingsGrowWithTheRun) {
  start();
  playTo(10);
  ask(wire::Query::SERIES, 0, 0, true);
  EXPECT_EQ(awaitAnswer(10).x_size(), 11);
  send([](auto& c) { c.mutable_play()->set_until_step(40); });
  await([](auto& r) { return r.answer().x_size() == 41; });
  playTo(41);
  ASSERT_TRUE(readings.contains(10) && readings.contains(41));
  EXPECT_NE(readings[10].metrics(0).value(), readings[41].metrics(0).value());
}

TEST_P(Worker, APaceHoldsTheRunBack) {
  send([](auto& c) { c.mutable_pace()->set_steps_per_second(100); });
  start();
  awaitStatus(wire::Status::PAUSED, 0);
  const auto before = std::chrono::steady_clock::now();
  playTo(21);
  EXPECT_GE(std::chrono::steady_clock::now() - before, std::chrono::milliseconds(200));
}

TEST_P(Worker, RefusesTheImpossibleAndCarriesOn) {
  const auto refusal = [&] { return await(&wire::Record::has_notice).notice().text(); };
  send([](auto& c) { c.mutable_step(); });
  EXPECT_THAT(refusal(), HasSubstr("Nothing is running"));
  start();
  start({{"case", "hurricane"}});
  EXPECT_THAT(refusal(), HasSubstr("no case 'hurricane'"));
  send([](auto& c) { c.mutable_set_shape()->set_kernel("winds"); });
  EXPECT_THAT(refusal(), HasSubstr("winds cannot run"));
  send([](auto& c) { c.mutable_watch()->add_slices()->set_level(99); });
  EXPECT_THAT(refusal(), HasSubstr("no level 100"));
  send([](auto& c) { c.mutable_measure()->set_kernel("wind"); });
  EXPECT_THAT(refusal(), HasSubstr("no kernel 'wind'"));
  playTo(2);
}

TEST_P(Worker, ABlowUpStopsTheRunButNotTheWorker) {
  start({{"nxp", "12"}, {"dt", "6000"}});
  send([](auto& c) { c.mutable_play(); });
  EXPECT_THAT(await(&wire::Record::has_notice).notice().text(), HasSubstr("non-finite"));
  await([](auto& r) { return r.status().state() == wire::Status::FAILED; });
  EXPECT_TRUE(std::ranges::all_of(frame.values(), [](float value) { return std::isfinite(value); }));
  start();
  playTo(2);
}

#if ISOBAR_HAS_CUDA
TEST_P(Worker, RefusesAShapeThatStraysAndCarriesOn) {
  if (device().backend != engine::Backend::Cuda) GTEST_SKIP() << "The user's kernel needs a GPU.";
  const tests::ScratchFolder folder;
  tests::writeFile(folder / "k.cu", tests::kStrayingKernel);
  tests::writeFile(
      folder / "k.toml",
      "source = 'k.cu'\nkernel = 'k'\ngrid = 4\ntunables = { block_x = [256, 128], MODE = [0, 1] }\n"
      "argument = [{ name = 'out', type = 'float', shape = 1024, output = true },\n"
      "  { name = 'in', type = 'float', shape = 1024, fill = 1 }, { name = 'n', type = 'int', value = 8 }]");
  send([&](auto& c) {
    c.mutable_start()->set_workload("custom");
    (*c.mutable_start()->mutable_settings())["file"] = folder / "k.toml";
  });
  awaitStatus(wire::Status::PAUSED, 1);
  const auto slide = [this](int x, const char* mode) {
    send([=](auto& c) {
      c.mutable_set_shape()->set_kernel("k");
      *c.mutable_set_shape()->mutable_shape() = profiler::toWire({x, 1, {{"MODE", mode}}});
    });
  };
  slide(256, "1");
  const wire::Notice refusal = await(&wire::Record::has_notice).notice();
  EXPECT_EQ(refusal.level(), wire::Notice::REFUSED);
  EXPECT_THAT(refusal.text(), HasSubstr("past the end of 'in'"));
  slide(128, "1");  // No thread of these smaller blocks is the one that strays.
  EXPECT_EQ(await(&wire::Record::has_kernel).kernel().current().shape().x(), 128);
  send([](auto& c) { c.set_map_blocks("k"); });
  EXPECT_EQ(await(&wire::Record::has_block_map).block_map().multiprocessor_size(), 4);
  playTo(2);
  EXPECT_EQ(frame.values(0), 2);
}
#endif

TEST(Sender, HoldsFramesBackUntilThoseOnTheirWayHaveArrived) {
  Pipe records;
  RecordSender sender(records.ends[1]);
  sender.acknowledge(0);
  wire::Record frame;
  std::mt19937 random(1);
  for (int cell = 0; cell < 200000; ++cell) frame.mutable_frame()->add_values(static_cast<float>(random()));
  wire::Record after;
  after.mutable_status();
  for (const wire::Record& record : {frame, after}) sender.send(record);
  while (!records.nextRecord().has_status()) continue;
  EXPECT_TRUE(sender.hasUnsentFrame());
  sender.acknowledge(profiler::encodeFrame(frame).size());
  EXPECT_FALSE(sender.hasUnsentFrame());
}

TEST(Lease, AWorkerLeavesWhenItsLinkFallsSilent) {
  const tests::ScratchFolder folder;
  wire::Command command;
  command.mutable_receipt()->set_lease_seconds(0.1);
  tests::writeFile(folder / "commands", profiler::streamHeader() + profiler::encodeFrame(command));
  EXPECT_EQ(
      tests::runShell(folder, "mkfifo open; exec 3<>open; cat commands >&3; timeout 20 isobar serve <open").exitCode,
      1);
}

TEST(Sender, KeepsTotalsAndShedsDetailWhenNobodyReads) {
  Pipe records;
  RecordSender sender(records.ends[1]);
  profiler::ActivityBuilder builder;
  constexpr int kBatches = 5000;
  for (std::int64_t i = 0; i < kBatches; ++i) {
    builder.add({builder.stepTrack(), builder.type(wire::EventType::KERNEL, "k"), i * 1000, i * 1001, i + 1});
    wire::Record record;
    *record.mutable_activity() = builder.take();
    sender.send(record);
  }
  profiler::Totals totals;
  for (int i = 0; i < kBatches; ++i) totals.add(records.nextRecord().activity());
  EXPECT_EQ(totals.ofKind(wire::EventType::KERNEL).count, kBatches);
  EXPECT_GT(totals.eventsOmitted(), kBatches / 2);
}

}  // namespace
}  // namespace isobar::app
