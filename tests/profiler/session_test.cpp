#include "profiler/session/session.h"

#include <random>

#include "engine/core/error.h"
#include "engine/registry.h"
#include "profiler/trace/totals.h"
#include "tests/support/backends.h"
#include "tests/support/scratch.h"

namespace isobar::profiler {
namespace {

constexpr int kLaunchesPerStep = 19;

class Profiling : public tests::BackendTest {
 protected:
  static Session open(SessionOptions options = {},
                      const engine::Settings::Values& values = {{"nxp", "5"}, {"levels", "12"}}) {
    const engine::WorkloadType& type = engine::workloadType("olam");
    return {device(), type, engine::Settings(type.parameters, values), options};
  }

  static std::string picture(Session& session, std::int64_t step) {
    wire::Slice slice;
    slice.set_field(5);
    slice.set_level(3);
    return session.frame(slice, step).SerializeAsString();
  }
};
ON_EVERY_BACKEND(Profiling);

TEST_P(Profiling, RecordsEveryLaunchInItsStep) {
  Session session = open();
  ASSERT_EQ(session.info().why_untraced(), "");
  session.advance(7);
  const wire::Activity activity = session.takeActivity().activity();
  Totals totals;
  totals.add(activity);
  EXPECT_EQ(totals.ofKind(wire::EventType::KERNEL).count, 7 * kLaunchesPerStep);
  EXPECT_EQ(totals.recordsLost(), 0);
  EXPECT_EQ(totals.kernels().size(), 9);
  const bool isGpu = session.executor().isGpu();
  EXPECT_EQ(totals.ofKind(wire::EventType::RANGE).count, isGpu ? 14 : 7);  // On a GPU, once on each side.
  // On a GPU, each step after the first is one call.
  EXPECT_GE(totals.ofKind(isGpu ? wire::EventType::API_CALL : wire::EventType::THREAD_SPAN).count,
            isGpu ? kLaunchesPerStep + 6 : 7 * kLaunchesPerStep);
  EXPECT_EQ(totals.ofKind(wire::EventType::COPY).count > 0, isGpu);

  ASSERT_EQ(activity.steps_size(), 7);
  std::uint64_t inSteps = 0;
  for (int i = 0; i < 7; ++i) {
    EXPECT_EQ(activity.steps(i).step(), i + 1);
    EXPECT_GE(activity.steps(i).start_ns(), i > 0 ? activity.steps(i - 1).end_ns() : 0);
    inSteps += activity.steps(i).kernel_ns();
  }
  EXPECT_EQ(inSteps, totals.ofKind(wire::EventType::KERNEL).totalNs);
  EXPECT_LT(inSteps, 1e9 * session.busySeconds());
}

TEST_P(Profiling, ATrialTimesTheNewShapeAndIsNoStep) {
  Session session = open();
  EXPECT_EQ(session.setShape("winds", {96, 1}).kernel().current().shape().x(), 96);
  session.trialStep();
  Totals totals;
  totals.add(session.takeActivity().activity());
  EXPECT_EQ(totals.steps(), 0);
  EXPECT_EQ(std::ranges::count_if(totals.types(),
                                  [](const wire::EventType& type) {
                                    return type.kind() == wire::EventType::KERNEL && type.name() == "winds"
                                           && type.shape().x() == 96;
                                  }),
            1);
}

TEST_P(Profiling, NothingButAdvancingDisturbsTheState) {
  std::vector<std::string> expected;
  {
    Session plain = open({.trace = false, .keepHistory = false});
    for (int step = 0; step <= 700; ++step) {
      expected.push_back(picture(plain, step));
      plain.advance(1);
    }
  }
  Session session = open();
  std::mt19937 random(2);
  for (int round = 0; session.step() < 650; ++round) {
    session.advance(1 + random() % 40);
    if (random() % 3 == 0) session.trialStep();
    if (round % 8 == 1) session.measure("columnSolve");
    if (round == 3) session.reset();
    if (random() % 4 == 0) session.seek(random() % (session.furthestStep() + 1), [] { return true; });
    const std::int64_t earlier = random() % 2 ? session.step() : random() % (session.furthestStep() + 1);
    ASSERT_EQ(picture(session, earlier), expected[earlier]) << "step " << earlier << " of " << session.step();
    session.takeActivity();
  }
}

TEST_P(Profiling, CountersAreMeasuredOrExplainedAndTracingGoesOn) {
  Session session = open({}, {{"nxp", "40"}});
  Totals totals;
  const wire::Counters all = session.measure("").counters();
  const wire::Counters one = session.measure("gradients").counters();
  totals.add(session.takeActivity().activity());
  EXPECT_EQ(totals.ofKind(wire::EventType::KERNEL).count, 0);
  session.advance(2);
  totals.add(session.takeActivity().activity());
  EXPECT_EQ(totals.ofKind(wire::EventType::KERNEL).count, 2 * kLaunchesPerStep);
  EXPECT_EQ(totals.steps(), 2);

  if (!session.executor().isGpu()) {
    EXPECT_EQ(all.kernels_size(), 0);
    EXPECT_THAT(all.why_unavailable(), testing::HasSubstr("need a GPU"));
    return;
  }
  if (all.why_unavailable().find("ERR_NVGPUCTRPERM") != std::string::npos) GTEST_SKIP() << all.why_unavailable();
  ASSERT_EQ(all.kernels_size(), 9) << all.why_unavailable();
  ASSERT_EQ(one.kernels_size(), 1) << one.why_unavailable();
  EXPECT_EQ(totals.ofKind(wire::EventType::GAP).count, 2);
  const double theoretical = session.setShape("gradients", {128, 1}).kernel().current().occupancy();
  EXPECT_EQ(one.kernels(0).kernel(), "gradients");
  EXPECT_GT(one.kernels(0).achieved_occupancy(), 0.3 * theoretical);
  EXPECT_LE(one.kernels(0).achieved_occupancy(), theoretical + 0.01);
  EXPECT_NEAR(one.kernels(0).achieved_occupancy(), all.kernels(6).achieved_occupancy(), 0.03);
  EXPECT_GT(all.kernels(7).dram_bytes(), 0);
}

TEST_P(Profiling, AfterABlowUpTheLastGoodStepCanStillBeShown) {
  Session session = open({}, {{"nxp", "12"}, {"levels", "20"}, {"dt", "6000"}});
  const std::string start = picture(session, 0);
  EXPECT_THAT([&] { session.advance(50); }, tests::throwsSaying<engine::RunError>("non-finite"));
  EXPECT_EQ(session.step(), 0);
  EXPECT_EQ(picture(session, 0), start);
}

TEST(Checkpoints, StayWithinTheirBudgetAndEvenlySpread) {
  const auto executor = engine::Executor::create(engine::chooseDevice("serial"));
  std::int64_t state = 0;
  Checkpoints checkpoints(*executor, std::as_writable_bytes(std::span(&state, 1)), 10);
  for (std::int64_t step = 0; step <= 100000; ++step) {
    checkpoints.offer(state = step);
    ASSERT_LE(checkpoints.size(), 10);
  }
  for (std::int64_t step = 0; step <= 100000; step += 777) {
    checkpoints.restore(checkpoints.nearest(step));
    EXPECT_EQ(state, checkpoints.nearest(step));
    EXPECT_LT(step - state, 100000 / 5);
  }
}

}  // namespace
}  // namespace isobar::profiler
