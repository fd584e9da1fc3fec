#include "engine/exec/executor.h"

#include <gtest/gtest.h>

#include <random>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/exec/pack.h"
#include "tests/support/backends.h"
#include "tests/support/model_run.h"
#include "tests/support/scratch.h"

namespace isobar::engine {
namespace {

using tests::throwsSaying;

template <class Real>
void expectExactPowers() {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> any(0, 1);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto x = static_cast<Real>((2.5 * any(random) - 0.9) * std::pow(10, trial % 2 * -12 * any(random)));
    const auto exponent = static_cast<Real>(0.2 + 1.8 * any(random));
    const long double exact = std::expm1(exponent * std::log1p(static_cast<long double>(x)));
    ASSERT_NEAR(relativePower(Pack<Real, 2>(x), exponent)[1] / exact, 1, 4 * std::numeric_limits<Real>::epsilon()) << x;
  }
  EXPECT_TRUE(std::isnan(relativePower(Pack<Real, 2>(-3), 1.4)[0]));
}

TEST(Pack, ARelativePowerIsExactWithinItsSeriesAndBeyond) {
  expectExactPowers<float>();
  expectExactPowers<double>();
}

TEST(CpuExecutor, RunsEveryItemOnceAtAnyTileSizeAndThreadCount) {
  for (const int threads : {1, 2, 7}) {
    const auto executor = Executor::create({.backend = Backend::OpenMp, .units = threads});
    Kernel& kernel = executor->addKernel(
        {.name = "count", .items = 1001, .tile = [](const void* arguments, auto begin, auto end, void*) {
           for (auto i = begin; i < end; ++i) ++(*static_cast<int* const*>(arguments))[i];
         }});
    for (const int tile : {1, 2, 143, 1000, 1001, 65536}) {
      std::vector<int> counts(1002);
      int* const arguments = counts.data();
      executor->setShape(kernel, {tile, 1});
      executor->launch(kernel, &arguments);
      EXPECT_EQ(std::ranges::count(counts, 1), 1001);
      EXPECT_EQ(counts.back(), 0);
    }
  }
}

class Shapes : public tests::BackendTest {};
ON_EVERY_BACKEND(Shapes);

TEST_P(Shapes, AnImpossibleOneIsRefusedAndChangesNothing) {
  tests::ModelRun<float> run(device(), {olam::loadCase("steady-jet"), 4, 30});
  Kernel& kernel = run.executor->kernel("columnSolve");
  const BlockShape before = kernel.shape;
  const auto refusal = [&](const BlockShape& shape) { return [&, shape] { run.executor->setShape(kernel, shape); }; };
  for (const BlockShape& shape : {BlockShape{0, 1}, {-4, -4}, {100000, 1}, {65536, 65536}}) {
    EXPECT_THAT(refusal(shape), throwsSaying<InputError>("columnSolve cannot run with a"));
  }
  if (run.executor->isGpu()) {
    EXPECT_THAT(refusal({4, 8}), throwsSaying<InputError>("a column needs 8 threads along x"));
    EXPECT_THAT(refusal({1024, 1}), throwsSaying<InputError>("registers"));
  }
  EXPECT_EQ(kernel.shape, before);
  EXPECT_THAT([&] { run.executor->kernel("column"); }, throwsSaying<InputError>("the kernels are divergence, "));
}

TEST(Text, RoundsIntoTheRightUnit) {
  EXPECT_EQ(durationText(84'020), "84.0 µs");
  EXPECT_EQ(durationText(999'700), "1.00 ms");
  EXPECT_EQ(durationText(12), "12 ns");
  EXPECT_EQ(bytesText(1536), "1.5 KiB");
  EXPECT_EQ(numberText(14690.2), "14690");
  EXPECT_EQ(numberText(946.727), "946.7");
  EXPECT_EQ(placeText(-12.34, -170), "12.3° S, 170.0° W");
}

}  // namespace
}  // namespace isobar::engine
