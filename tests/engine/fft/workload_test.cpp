#include "engine/core/error.h"
#include "engine/fft/signal_batch.h"
#include "engine/fft/transform.h"
#include "engine/registry.h"
#include "tests/engine/fft/reference.h"
#include "tests/support/backends.h"
#include "tests/support/scratch.h"

namespace isobar::engine::fft {
namespace {

class FftRun : public tests::BackendTest {
 protected:
  Workload& open(const Settings::Values& settings) {
    const WorkloadType& type = engine::workloadType("fft");
    workload_.reset();
    executor_ = Executor::create(device());
    return *(workload_ = type.create(*executor_, Settings(type.parameters, settings)));
  }

 private:
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<Workload> workload_;
};
ON_EVERY_BACKEND(FftRun);

TEST_P(FftRun, TheReportedErrorTellsRightFromWrong) {
  for (const Problem& problem : randomProblems(10, 9000, 5)) {
    const auto executor = Executor::create(device());
    const SignalBatch<float> signals(*executor, problem);
    executor->fill(signals.output(), 0x3f, signals.outputBytes());
    EXPECT_GT(signals.relativeError(unevenResponse), 0.01) << problemText(problem);
    Transform<float>(*executor, problem, unevenResponse).run(signals.input(), signals.output());
    EXPECT_LT(signals.relativeError(unevenResponse), 1e-6) << problemText(problem);
  }
}

TEST_P(FftRun, TheSpectrumOnShowPeaksAtTheLoudestTone) {
  for (const auto& [transform, field, decibels] : {std::tuple{"fft", 1, 0.0}, {"rfft", 1, -6.02}, {"ifft", 0, 0.0}}) {
    Workload& workload = open({{"transform", transform}, {"size", "255"}, {"batch", "2"}});
    const std::vector<float> spectrum = workload.sample(field, 0);
    const auto peak = std::ranges::max_element(spectrum);
    EXPECT_EQ(workload.facts().fields[field].xStart + (peak - spectrum.begin()), 5);
    EXPECT_NEAR(*peak, decibels, 0.2);
  }
}

TEST_P(FftRun, AnImagesSpectrumHasItsRippleWhereItsAxesSay) {
  Workload& workload = open({{"transform", "fft2"}, {"size", "60"}, {"rows", "41"}, {"batch", "1"}});
  const FieldInfo& field = workload.facts().fields[1];
  const std::vector<float> image = workload.sample(1, 0);
  ASSERT_EQ(image.size(), 60 * 41);
  const auto peak = std::ranges::max_element(image) - image.begin();
  EXPECT_EQ(field.xStart + peak % field.columns, 6);
  EXPECT_EQ(peak / field.columns, 2 - field.yStart);
}

TEST_P(FftRun, ALowPassLeavesTheSlowTone) {
  const std::vector<float> output =
      open({{"transform", "filter"}, {"size", "1000"}, {"cutoff", "5"}, {"batch", "1"}}).sample(1, 0);
  for (int n = 0; n < 1000; ++n) ASSERT_NEAR(output[n], std::cos(2 * kPi * 5 * n / 1000), 0.03);
}

TEST_P(FftRun, ThePeerAgreesWithTheDefinition) {
  const char* peer = device().backend == Backend::Cuda ? "cufft" : "fftw";
  for (const char* transform : {"fft", "rfft2", "filter"}) {
    for (const char* precision : {"fp32", "fp64"}) {
      Workload& workload =
          open({{"variant", peer}, {"transform", transform}, {"size", "12"}, {"batch", "3"}, {"precision", precision}});
      EXPECT_LT(workload.finalMetrics().front().value, precision == std::string("fp32") ? 1e-6 : 1e-15);
    }
  }
}

TEST_P(FftRun, WhatCannotRunIsRefused) {
  for (const auto& [settings, sentence] : std::vector<std::pair<Settings::Values, std::string>>{
           {{{"size", "1048576"}, {"batch", "100000000"}}, "the largest that fits is"},
           {{{"transform", "fft2"}, {"size", "20000"}}, "more than the limit of 134217728 points"},
           {{{"rows", "8"}}, "rows goes only with fft2"},
           {{{"variant", "radix-2"}, {"size", "1000"}}, "needs a power of two"},
           {{{"variant", "stockham"}, {"transform", "rfft"}}, "does only the transform fft"},
           {{{"variant", "dft"}, {"size", "4000000"}}, "would take too long"}}) {
    EXPECT_THAT(([&, &given = settings] { open(given); }), tests::throwsSaying<InputError>(sentence));
  }
}

}  // namespace
}  // namespace isobar::engine::fft
