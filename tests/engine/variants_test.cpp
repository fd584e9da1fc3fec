#include "engine/olam/variants.h"

#include <gtest/gtest.h>

#include "tests/support/backends.h"
#include "tests/support/model_run.h"

namespace isobar::engine::olam {
namespace {

using tests::ModelRun;

class Variants : public tests::BackendTest {};
ON_EVERY_BACKEND(Variants);

double largestDifference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (std::size_t at = 0; at < a.size(); ++at)
    largest = std::isfinite(a[at]) ? std::max(largest, std::abs(a[at] - b[at])) : INFINITY;
  return largest;
}

TEST_P(Variants, EachGivesTheDefaultsStateAndFields) {
  for (ModelOptions options :
       {ModelOptions{loadCase("baroclinic-wave"), 5, 19}, ModelOptions{loadCase("williamson-2"), 7}}) {
    ModelRun<double> reference(chooseDevice("serial"), options);
    const auto expected = reference.steps(4).variables();
    const std::vector<float> wind = reference.volume("zonal_wind");
    for (const Variant& variant : variants()) {
      if (variant.backend == Backend::Cuda && device().backend != Backend::Cuda) continue;
      options.method = methodOf(variant.name);
      ModelRun<double> run(device(), options);
      const auto actual = run.steps(4).variables();
      for (std::size_t array = 0; array < actual.size(); ++array)
        EXPECT_LT(largestDifference(actual[array], expected[array]), 1e-9) << variant.name << ", array " << array;
      EXPECT_EQ(run.facts().mesh->centres, reference.facts().mesh->centres);
      const std::vector<float> shown = run.volume("zonal_wind");
      EXPECT_LT(largestDifference({shown.begin(), shown.end()}, {wind.begin(), wind.end()}), 1e-5) << variant.name;
      EXPECT_EQ(run.model->sampleAt(run.fieldNumber("zonal_wind"), 0, 77), shown[77]);
      EXPECT_NEAR(run.metric("max_wind"), reference.metric("max_wind"), 1e-4);
    }
  }
}

/// A GPU solves a column across a warp, in a way that depends on how many lanes its levels take.
TEST_P(Variants, AnyNumberOfLevelsIsSolvedAsByThomassAlgorithm) {
  if (device().backend != Backend::Cuda) GTEST_SKIP() << "A CPU has only Thomas's algorithm.";
  for (const int levels : {10, 16, 17, 32, 33, 40, 48, 64, 65, 128, 129}) {
    const ModelOptions options{loadCase("baroclinic-wave"), 3, levels};
    const auto expected = ModelRun<double>(chooseDevice("serial"), options).steps(4).variables();
    EXPECT_LT(largestDifference(ModelRun<double>(device(), options).steps(4).variables()[2], expected[2]), 1e-12)
        << levels;
    EXPECT_LT(largestDifference(ModelRun<float>(device(), options).steps(4).variables()[2], expected[2]), 1e-4)
        << levels;
  }
}

TEST_P(Variants, APerturbationIsOneRoundingErrorEitherWay) {
  ModelRun<float> run(device(), {loadCase("moist-baroclinic-wave"), 4, 12});
  const auto before = run.variables();
  perturbState(*run.model, *run.executor, 3);
  const auto after = run.variables();
  std::array<int, 2> ways{};
  for (std::size_t array = 0; array < before.size(); ++array) {
    for (std::size_t at = 0; at < before[array].size(); ++at) {
      const auto was = static_cast<float>(before[array][at]);
      const bool rose = after[array][at] > was;
      ASSERT_EQ(after[array][at], was == 0 ? 0 : std::nextafter(was, rose ? INFINITY : -INFINITY));
      ways[rose ? 1 : 0] += was == 0 ? 0 : 1;
    }
  }
  EXPECT_NEAR(1.0 * ways[0] / ways[1], 1, 0.1);
}

TEST(Ladder, EndsInTheDefaultMethod) {
  const auto tied = [](const Method& m) {
    return std::tuple(m.livesOnHost, m.isThreadPerColumn, m.isOrdered, m.solve, m.usesGraph);
  };
  EXPECT_EQ(tied(methodOf(variants().back().name)), tied(Method()));
}

}  // namespace
}  // namespace isobar::engine::olam
