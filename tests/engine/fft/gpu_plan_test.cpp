// The GPU's plans, with no GPU: each block is played out on the host, and the kernels are compiled.

#include <set>

#include "engine/fft/block_pass.h"
#include "engine/fft/elementwise.h"
#include "engine/fft/gpu_code.h"
#include "engine/fft/method.h"
#include "engine/fft/tables.h"
#include "tests/engine/fft/reference.h"
#include "tests/support/scratch.h"

namespace isobar::engine::fft {
namespace {

/// One thread, which works only between two barriers. Threads take turns, so a missing barrier gives a wrong result.
struct PlayedThread {
  static inline StepPlan plan;

  unsigned thread;
  unsigned threads;
  int phase;
  int barriers = 0;

  template <class Work>
  void share(unsigned count, const Work& work) const {
    for (unsigned i = thread; barriers == phase && i < count; i += threads) work(i);
  }
  void wait() { ++barriers; }

  template <class Visit>
  void outer(const Visit& visit) const {
    for (int stage = 0; stage < plan.outer.count; ++stage) at(plan.outer, stage, visit);
  }
  template <class Visit>
  void inner(const Visit& visit) const {
    for (int stage = 0; stage < plan.inner.count; ++stage) at(plan.inner, stage, visit);
  }
  template <class Visit>
  void innerBack(const Visit& visit) const {
    for (int stage = plan.inner.count - 1; stage >= 0; --stage) at(plan.inner, stage, visit);
  }
  template <class Visit>
  static void at(const Chain& chain, int stage, const Visit& visit) {
    GpuRadices::with(chain.radices[stage], [&](auto radix) { visit(stage, radix); });
  }
};

void playPass(const StepView<double>& view, std::size_t sharedLimit) {
  constexpr std::size_t kGuard = 64;
  const StepPlan& plan = PlayedThread::plan = view.plan;
  const int threads = usualBlock(plan).x;
  const LaunchPlan launch = launchOf(plan, view.lines, sizeof(double), threads);
  ASSERT_EQ(launch.refusal, "");
  ASSERT_LE(launch.sharedBytes, sharedLimit);
  const int lines = plan.linesInBlock(threads);
  for (std::int64_t block = 0; block < launch.blocks; ++block) {
    std::vector<Complex<double>> shared(launch.sharedBytes / sizeof(Complex<double>) + kGuard, {NAN, NAN});
    for (int phase = 0, barriers = 0; phase <= barriers; ++phase) {
      for (const unsigned thread : {3, 0, 4, 2, 1}) {
        PlayedThread team{thread, 5, phase};
        BlockPass<double, PlayedThread>{view, team, shared.data(), block * lines, lines}.run();
        barriers = team.barriers;
      }
    }
    ASSERT_TRUE(std::all_of(shared.end() - kGuard, shared.end(), [](Complex<double> z) { return std::isnan(z.re); }));
  }
}

Device gpuWith(std::size_t kibibytes) { return {.backend = Backend::Cuda, .sharedBytesPerUnit = 1024 * kibibytes}; }

void checkPlayed(const Problem& problem, std::size_t kibibytes, Method method = Method::Twiddles) {
  Approach approach(gpuWith(kibibytes), problem, sizeof(double), method);
  if (method == Method::Twiddles) {
    approach.target.radices = GpuRadices::kAll;  // FP32's too.
    approach.steps = planSteps(problem, approach.target);
  }
  expectRight<double>(problem, [&](std::vector<double> values) {
    for (const Step& step : approach.steps) {
      std::vector<std::vector<char>> tables;
      StepView<double> view =
          viewOf<double>(step, approach.target, unevenResponse, [&](const void* table, std::size_t bytes) {
            return tables.emplace_back(static_cast<const char*>(table), static_cast<const char*>(table) + bytes).data();
          });
      std::vector<double> next(step.outputReals() * problem.batch, NAN);
      view.from = values.data();
      view.to = next.data();
      view.lines *= problem.batch;
      if (step.plan.kind == kPass) playPass(view, 1024 * (kibibytes - 1));
      ElementwiseKinds::with(step.plan.kind, [&](auto kind) {
        const int items = step.plan.itemsInLine();
        for (int i = 0; i < view.lines * items; ++i) computeItem<kind.kValue>(view.plan, view, i / items, i % items);
      });
      values = std::move(next);
    }
    return values;
  });
}

TEST(GpuPlans, AreRightAtEveryShortLength) {
  for (int length = 1; length <= 300; ++length) checkPlayed({length, 1, 3}, 228);
}

TEST(GpuPlans, AreRightAndFitOnEveryCard) {
  // The smallest is no real card's, but brings three passes and long primes down to lengths that are quick.
  for (const std::size_t kibibytes : {12, 64, 100, 228}) {
    for (const Problem& problem : randomProblems(70, 20000, kibibytes)) checkPlayed(problem, kibibytes);
  }
}

TEST(GpuPlans, AreRightOnTheLowerRungs) {
  for (const Method method : {Method::SharedMemory, Method::ConflictFree, Method::Registers}) {
    for (const int length : {1, 2, 64, 1024, 16384}) checkPlayed({length, 1, 3}, 100, method);
  }
}

TEST(GpuPlans, TakeOneTripWhereALineFits) {
  const Target hopper = Target::gpu(sizeof(float), 227 << 10);
  for (const Problem& problem :
       {Problem{16384}, {8191}, {10242}, {128, 128}, {8192, 1, 1, Operation::Filter}, {.length = 1440, .isReal = true}})
    EXPECT_EQ(planSteps(problem, hopper).size(), 1) << problemText(problem);
  EXPECT_EQ(planSteps({1 << 20}, hopper).size(), 2);
}

TEST(GpuPlans, PaddingPutsTheLastStagesThreadsOnSeparateBanks) {
  const auto banksUsed = [](Method method) {
    const StepPlan plan = Approach(gpuWith(228), {1024}, sizeof(float), method).steps.front().plan;
    std::set<int> banks;
    for (int thread = 0; thread < 16; ++thread) banks.insert(plan.placeOf(bitReversed(thread, 1024)) % 16);
    return banks.size();
  };
  EXPECT_EQ(banksUsed(Method::SharedMemory), 1);
  EXPECT_EQ(banksUsed(Method::ConflictFree), 16);
}

#if ISOBAR_HAS_CUDA
TEST(GpuPlans, CompileWithoutSpillsAndAreCached) {
  const tests::ScratchFolder cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  std::vector<StepPlan> plans;
  for (const Problem& problem : {Problem{1234}, {.length = 47 * 7, .rows = 2, .isReal = true}}) {
    for (const Step& step : planSteps(problem, Target::gpu(sizeof(float), 99 << 10))) plans.push_back(step.plan);
  }
  const PlanCode code = compilePlans(plans, sizeof(float), 75, true);
  EXPECT_EQ(std::set(code.symbols.begin(), code.symbols.end()).size(), plans.size());
  EXPECT_THAT(code.log, testing::HasSubstr(" 0 bytes stack frame"));
  EXPECT_THAT(code.log, testing::Not(testing::ContainsRegex("[1-9][0-9]* bytes (stack|spill)")));

  const PlanCode cached = compilePlans(plans, sizeof(float), 75, true);
  EXPECT_EQ(cached.log, "");
  EXPECT_TRUE(cached.cubin == code.cubin && cached.symbols == code.symbols);
  const std::filesystem::path file = *std::filesystem::directory_iterator(cache / "isobar/fft");
  resize_file(file, file_size(file) - 100);
  EXPECT_TRUE(compilePlans(plans, sizeof(float), 75, true).cubin == code.cubin);
}
#endif

}  // namespace
}  // namespace isobar::engine::fft
