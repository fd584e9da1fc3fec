#include "engine/core/clock.h"
#include "engine/exec/noise.h"
#include "engine/registry.h"
#include "profiler/session/session.h"
#include "profiler/tuner/results.h"
#include "profiler/tuner/search.h"
#include "tests/support/backends.h"
#include "tests/support/programs.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

using testing::HasSubstr;

/// One kernel whose tile of 16 is much the fastest, and whose tile of 64, faster still, computes the wrong thing.
/// The rest are slower by several of the scheduler's time slices, so that a busy machine cannot make a tie.
class Planted final : public engine::Workload {
 public:
  explicit Planted(engine::Executor& executor) : executor_(executor) {
    engine::KernelSpec spec{.name = "planted", .items = 128, .defaultShape = {128, 1}};
    spec.axes = {{"x", {"4", "16", "32", "64", "128", "70000"}, "128"}};
    spec.tile = [](const void* arguments, std::int64_t begin, std::int64_t end, void*) {
      const std::int64_t tile = end - begin;
      const std::int64_t until = engine::nowNs() + tile * (tile == 64 ? 100 : tile == 16 ? 1000 : 200'000);
      while (engine::nowNs() < until) {
      }
      for (std::int64_t i = begin + (tile == 64 ? 1 : 0); i < end; ++i)
        (*static_cast<std::int64_t* const*>(arguments))[i] = i + 1;
    };
    kernel_ = &executor.addKernel(std::move(spec));
  }

  const engine::WorkloadFacts& facts() const override { return facts_; }
  void step(std::int64_t) override {
    const std::int64_t* values = values_.data();
    executor_.launch(*kernel_, &values);
  }
  std::span<std::byte> state() override { return {}; }
  void check() override {}
  std::vector<engine::Output> outputs() override {
    return {{"the values", {.actual = values_.data(), .bytes = sizeof values_}, 8}};
  }
  void clearOutputs() override { values_.fill(0); }
  std::vector<engine::Metric> metrics() override { return {}; }
  std::vector<float> sample(int, int) override { return {}; }

 private:
  engine::Executor& executor_;
  const engine::Kernel* kernel_;
  engine::WorkloadFacts facts_{.title = "planted", .sizeKey = "planted"};
  std::array<std::int64_t, 128> values_{};
};

class Tuning : public testing::Test {
 protected:
  Tuning() {
    for (const char* shelf : {"XDG_DATA_HOME", "XDG_CACHE_HOME"}) setenv(shelf, folder.path().c_str(), 1);
  }

  static Session open(SessionOptions options = {.trace = false}) {
    const engine::WorkloadType type{
        .create = [](engine::Executor& executor, const engine::Settings&) -> std::unique_ptr<engine::Workload> {
          return std::make_unique<Planted>(executor);
        }};
    return {engine::chooseDevice("serial"), type, engine::Settings({}, {}), options};
  }

  wire::Tuned tune(Session&& session, const wire::Tune& request = {}, std::size_t stopAfter = SIZE_MAX) {
    for (wire::Record& record : session.opening()) seen.apply(std::move(record));
    session.tune(
        request,
        [&](const wire::Record& record) {
          if (record.has_trial()) sent.push_back(record.trial());
          seen.apply(wire::Record(record));
        },
        [&] { return seen.findings().trials().size() >= stopAfter; });
    return seen.findings().tuned().value_or(wire::Tuned());
  }

  static int tileOf(const Session& session) { return session.executor().kernels().front().shape.x; }

  tests::ScratchFolder folder;
  Recording seen;
  std::vector<wire::Trial> sent;
};

TEST_F(Tuning, AFastWrongShapeLosesAndTheWinnerIsUsedLater) {
  const wire::Tuned tuned = tune(open());
  const wire::Trial* wrong = seen.findings().trial("planted", toWire({64, 1}));
  ASSERT_TRUE(wrong);
  EXPECT_EQ(wrong->outcome(), wire::Trial::WRONG);
  EXPECT_EQ(wrong->detail(), "Element 0 of the values differs from the reference.");
  EXPECT_EQ(tuned.winners(0).shape().x(), 16);
  EXPECT_EQ(tuned.winners(0).time_ns(), seen.findings().trial("planted", toWire({16, 1}))->time_ns());
  EXPECT_TRUE(tuned.is_stored());

  EXPECT_EQ(tileOf(open()), 16);
  EXPECT_EQ(open().opening().back().kernel().tuned_shape().x(), 16);
  EXPECT_EQ(tileOf(open({.trace = false, .useTuned = false})), 128);
  open().tuningStore().save({});
  EXPECT_EQ(tileOf(open()), 128);
}

TEST_F(Tuning, StoredShapesOfVersion1AreRead) {
  copy(tests::storedFolder() / "data", folder.path(), std::filesystem::copy_options::recursive);
  const TuningStore store({.name = "A card", .backend = engine::Backend::Cuda, .units = 132}, "a size");
  EXPECT_EQ(store.load(), (TunedShapes{{"winds", {8, 16, {{"carveout", "50"}}}}}));
  tests::writeFile(folder / "isobar/tuned/2590fbd88fdece64.txt", "winds=8x16\r\nnonsense\n");
  EXPECT_EQ(store.load(), (TunedShapes{{"winds", {8, 16}}}));
  tests::writeFile(folder / "isobar/tuned/2590fbd88fdece64.txt", "# Isobar's tuned shapes, version 2: a size\n");
  EXPECT_THAT([&] { store.load(); }, tests::throwsSaying<engine::InputError>("64.txt has format version 2"));
}

TEST_F(Tuning, AnInterruptedSearchResumes) {
  EXPECT_TRUE(tune(open(), {}, 1).was_cancelled());
  const double firstNs = seen.findings().trials().at(0).time_ns();
  EXPECT_EQ(tileOf(open()), 128);
  sent.clear();
  const wire::Tuned resumed = tune(open());
  EXPECT_EQ(resumed.resumed(), 1);
  EXPECT_EQ(sent.at(0).time_ns(), firstNs);
  EXPECT_EQ(resumed.winners(0).shape().x(), 16);
  EXPECT_EQ(tune(open()).resumed(), 0);
}

TEST_F(Tuning, ASweepReportsEveryOutcomeStoresNothingAndExports) {
  wire::Tune request;
  request.add_axes("x");
  EXPECT_THAT(verdict(tune(open(), request)), testing::StartsWith("16 is fastest"));
  EXPECT_EQ(tileOf(open()), 128);
  EXPECT_EQ(seen.findings().trial("planted", toWire({70000, 1}))->outcome(), wire::Trial::OVER_A_LIMIT);
  EXPECT_THAT(exportTrials(seen, "a.csv"), HasSubstr("\n\"planted\",64,wrong,,"));
  EXPECT_THAT(exportTrials(seen, "a.json"), HasSubstr("\"invalidity\": \"correctness\""));
  EXPECT_THAT(exportTrials(seen, "a.h"), HasSubstr("inline constexpr auto block_x = 16;"));

  wire::Record hostile;
  hostile.mutable_trial()->set_kernel("=cmd()");
  seen.apply(std::move(hostile));
  EXPECT_THAT(exportTrials(seen, "a.csv"), HasSubstr("\n\"'=cmd()\","));
}

TEST(Noise, ADifferenceWithinItIsATie) {
  EXPECT_TRUE(engine::isTie({100, 0.02}, {103, 0.02}));
  EXPECT_FALSE(engine::isTie({100, 0.01}, {103, 0.01}));
  EXPECT_TRUE(engine::isTie({100, 0}, {100.4, 0}));
}

TEST(Search, FindsABowlsBottomEarlyAndTriesEveryShapeOnce) {
  std::vector<std::string> sizes;
  for (int size = 1; size <= 30; ++size) sizes.push_back(std::to_string(size));
  Search search({1, 1}, {{"x", sizes, "1"}, {"y", sizes, "1"}},
                [](const engine::BlockShape& shape) { return shape.x != 5; });
  std::vector<std::string> order;
  for (auto shapes = search.next(8); !shapes.empty(); shapes = search.next(8)) {
    for (const engine::BlockShape& shape : shapes) {
      order.push_back(shapeText(shape));
      search.report(shape, std::hypot(shape.x - 23, shape.y - 11));
    }
  }
  EXPECT_LT(std::ranges::find(order, "23x11") - order.begin(), 150);
  EXPECT_EQ(order.size(), 29 * 30);
  EXPECT_EQ(std::set(order.begin(), order.end()).size(), order.size());
}

class TuningTheModel : public tests::BackendTest {};
ON_EVERY_BACKEND(TuningTheModel);

TEST_P(TuningTheModel, EveryShapeAndKnobPassesAndTheRunIsUndisturbed) {
  const engine::WorkloadType& type = engine::workloadType("olam");
  Session session(device(), type, engine::Settings(type.parameters, {{"nxp", "5"}}), {.useTuned = false});
  session.advance(3);
  const std::string before = session.frame({}, 3).SerializeAsString();
  wire::Tune request;
  request.add_kernels("columnSolve");
  for (const engine::Axis& axis : session.executor().kernel("columnSolve").spec.axes) {
    if (axis.name != "y") request.add_axes(axis.name);
  }
  int passed = 0;
  session.tune(
      request,
      [&](const wire::Record& record) {
        if (!record.has_trial() || record.trial().outcome() == wire::Trial::OVER_A_LIMIT) return;
        EXPECT_EQ(record.trial().outcome(), wire::Trial::OK)
            << shapeText(record.trial().shape()) << record.trial().detail();
        passed += record.trial().time_ns() > 0 ? 1 : 0;
      },
      [] { return false; });
  EXPECT_GE(passed, 15);
  EXPECT_EQ(session.frame({}, 3).SerializeAsString(), before);
}

TEST(ProbesOnGpu, EveryBlockIsMappedAndSamplesLieUnderTheirKernels) {
  SKIP_WITHOUT_GPU();
  const engine::WorkloadType& type = engine::workloadType("olam");
  Session session(engine::chooseDevice("cuda"), type, engine::Settings(type.parameters, {{"nxp", "66"}}),
                  {.useTuned = false});
  session.advance(2);
  const wire::BlockMap map = session.mapBlocks("columnSolve").block_map();
  EXPECT_EQ(map.multiprocessor_size(), session.executor().kernel("columnSolve").plan.blocks);
  EXPECT_EQ(std::set(map.multiprocessor().begin(), map.multiprocessor().end()).size(),
            session.executor().device().units);
  EXPECT_GT(std::ranges::max(map.start_ns()), 2 * std::ranges::min(map.duration_ns())) << "there are several waves";

  Recording recording;
  recording.apply(session.takeActivity());
  const wire::Record sampled = session.sample();
  if (sampled.counters().why_unavailable().find("ERR_NVGPUCTRPERM") != std::string::npos) GTEST_SKIP();
  recording.apply(session.takeActivity());
  const TimeSpan trial = recording.latestWork().value();
  double bytes = 0;
  for (int i = 0; i < sampled.samples().start_ns_size(); ++i) {
    if (sampled.samples().start_ns(i) >= trial.startNs && sampled.samples().end_ns(i) <= trial.endNs)
      bytes += sampled.samples().dram_bytes(i);
  }
  ASSERT_GT(sampled.samples().start_ns_size(), 100) << sampled.counters().why_unavailable();
  // A step at this size must move about 1.2 GB, of which the cache spares it a little.
  EXPECT_NEAR(bytes, 1.1e9, 0.4e9) << "samples from " << sampled.samples().start_ns(0) << ", trial from "
                                   << trial.startNs;
}

}  // namespace
}  // namespace isobar::profiler
