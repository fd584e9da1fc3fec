// The GPU's plans, with no GPU: each block is played out on the host, and the kernels are compiled.

#include <bit>

#include "engine/fft/block_pass.h"
#include "engine/fft/block_plan.h"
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

  std::span<std::vector<Complex<double>>> cluster;
  unsigned rank = 0;
  unsigned thread = 0;
  unsigned threads = 0;
  int phase = 0;
  int barriers = 0;
  std::uint64_t clusterBarriers = 0;  ///< A bit for each.

  template <int Together, class Work>
  void share(unsigned count, const Work& work) const {
    for (unsigned i = thread; barriers == phase && i < count; i += threads) work(i);
    if (Together > 1 && barriers == phase) work(count - 1);
  }
  void prefetch(const void*) const {}
  void wait() { ++barriers; }
  void waitForCluster() { clusterBarriers |= std::uint64_t{1} << ++barriers; }
  Complex<double>* sharedOf(unsigned other) const { return cluster[other].data(); }
  template <class T>
  static T lookUp(const T* at) {
    return *at;
  }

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

/// A block runs on alone until it meets a barrier of its cluster, and then waits for the others.
void playPass(const StepView<double>& view, std::size_t sharedLimit) {
  constexpr std::size_t kGuard = 64;
  const StepPlan& plan = PlayedThread::plan = view.plan;
  const std::size_t elements = static_cast<std::size_t>(plan.block.lines) * plan.room;
  ASSERT_LE(elements * sizeof(Complex<double>), sharedLimit);
  for (std::int64_t block = 0; block < blocksFor(plan, view.lines); block += plan.block.cluster) {
    std::vector cluster(plan.block.cluster, std::vector<Complex<double>>(elements + kGuard, {NAN, NAN}));
    const auto playPhase = [&](unsigned rank, int phase) {
      PlayedThread team;
      for (const unsigned thread : {3, 0, 4, 2, 1}) {
        team = {cluster, rank, thread, 5, phase};
        BlockPass<double, PlayedThread>{view, team, cluster[rank].data(), block / plan.block.cluster * plan.block.lines}
            .run();
      }
      return team;
    };
    const PlayedThread whole = playPhase(0, -1);
    for (int first = 0, next = 0; first <= whole.barriers; first = next) {
      for (int rank = 0; rank < plan.block.cluster; ++rank) {
        next = first;
        do {
          playPhase(rank, next++);
        } while (next <= whole.barriers && !(whole.clusterBarriers >> next & 1));
      }
    }
    for (const auto& shared : cluster)
      ASSERT_TRUE(std::all_of(shared.end() - kGuard, shared.end(), [](Complex<double> z) { return std::isnan(z.re); }));
  }
}

/// The largest has clusters, and so has the smallest.
Device gpuWith(std::size_t kibibytes) {
  return {.backend = Backend::Cuda,
          .computeMajor = kibibytes == 64 || kibibytes == 100 ? 8 : 9,
          .sharedBytesPerUnit = 1024 * kibibytes};
}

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

TEST(GpuPlans, PaddingPutsEachStagesThreadsOnSeparateBanks) {
  const auto turnsOf = [](int length, Method method) {
    const Approach approach(gpuWith(228), {length}, sizeof(float), method);
    return bankTurns(approach.steps.front().plan, approach.target);
  };
  EXPECT_GT(turnsOf(1024, Method::SharedMemory), 2);
  EXPECT_EQ(turnsOf(1024, Method::ConflictFree), 1);
  std::mt19937 random(1);
  for (int draw = 0; draw < 100; ++draw) {
    const auto length = static_cast<int>(1000 + random() % 15000);
    EXPECT_LT(turnsOf(length, Method::Twiddles), 1.7) << length;
  }
}

#if ISOBAR_HAS_CUDA
TEST(GpuPlans, CompileWithoutSpillsAndAreCached) {
  const tests::ScratchFolder cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  const Target turing = Target::gpu(sizeof(float), 63 << 10);
  const StepPlan plan = planSteps({1234}, turing).front().plan;
  const PlanCode code = compilePlan(plan, turing, 0, true);
  const PlanCode cached = compilePlan(plan, turing, 0, true);
  EXPECT_EQ(cached.log, "");
  EXPECT_TRUE(cached.cubin == code.cubin && cached.symbol == code.symbol);
  const std::filesystem::path file = *std::filesystem::directory_iterator(cache / "isobar/fft");
  resize_file(file, file_size(file) - 100);
  EXPECT_TRUE(compilePlan(plan, turing, 0, true).cubin == code.cubin);
  EXPECT_NE(compilePlan(plan, turing, 1, true).symbol, code.symbol);

  const Target hopper = Target::gpu(sizeof(float), 227 << 10, 90, 132);
  for (const Problem& problem : {Problem{65536}, {.length = 47 * 7, .rows = 2, .isReal = true}}) {
    for (const Step& step : planSteps(problem, hopper))
      EXPECT_THAT(compilePlan(step.plan, hopper, 0, false).log,
                  testing::HasSubstr(" 0 bytes stack frame, 0 bytes spill"));
  }
}

/// NVRTC turns a local table into zeros if it is static, which no test on the host can see.
TEST(GpuPlans, CompileWithTheirButterfliesConstants) {
  const tests::ScratchFolder cache;
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  const Target turing = Target::gpu(sizeof(float), 63 << 10);
  const std::string cubin = compilePlan(planSteps({25}, turing).front().plan, turing, 0, false).cubin;
  for (const int period : {5, 25}) {
    const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<float>(std::cos(2 * kPi / period)));
    EXPECT_NE(cubin.find(bytes.data(), 0, bytes.size()), std::string::npos) << period;
  }
}
#endif

}  // namespace
}  // namespace isobar::engine::fft
