#include "engine/fft/transform.h"

#include <cstring>

#include "tests/engine/fft/reference.h"
#include "tests/support/backends.h"

namespace isobar::engine::fft {
namespace {

class Fft : public tests::BackendTest {
 protected:
  /// Each plan on a GPU is a compilation.
  static int trials(int onCpu) { return device().backend == Backend::Cuda ? 12 : onCpu; }

  template <class Real>
  static std::vector<Real> transformed(const Problem& problem, const std::vector<Real>& input,
                                       Method method = Method::Tuned) {
    const auto executor = Executor::create(device());
    const Buffer from = executor->upload(input);
    const std::size_t reals = problem.outputReals() * problem.batch;
    const Buffer to = executor->allocate(reals * sizeof(Real));
    Transform<Real> transform(*executor, problem, unevenResponse, method);
    transform.run(from.data<Real>(), to.data<Real>());
    EXPECT_EQ(std::memcmp(executor->download(from.data<Real>(), input.size()).data(), input.data(), from.bytes()), 0);
    return executor->download(to.data<Real>(), reals);
  }

  template <class Real>
  static void check(const Problem& problem, Method method = Method::Tuned) {
    expectRight<Real>(problem, [&](const auto& input) { return transformed(problem, input, method); });
  }
};
ON_EVERY_BACKEND(Fft);

template <class Real>
void checkOnHost(const Problem& problem, int vectorBytes) {
  expectRight<Real>(problem, [&](const std::vector<Real>& input) {
    std::vector<Real> output(problem.outputReals() * problem.batch);
    HostTransform<Real>(problem, unevenResponse, vectorBytes).run(input.data(), output.data());
    return output;
  });
}

TEST(HostFft, IsRightAtEveryLengthTo1024) {
  for (int length = 1; length <= 1024; ++length) {
    for (const int batch : {1, 17}) {
      checkOnHost<float>({.length = length, .batch = batch}, cpuVectorBytes());
      checkOnHost<double>({.length = length, .batch = batch}, cpuVectorBytes());
    }
  }
}

TEST(HostFft, IsRightWithEveryWidthOfVector) {
  for (int bytes = 16; bytes <= cpuVectorBytes(); bytes *= 2) {
    for (const Problem& problem : randomProblems(200, 6000, bytes)) {
      checkOnHost<float>(problem, bytes);
      checkOnHost<double>(problem, bytes);
    }
  }
}

TEST_P(Fft, IsRightOnRandomProblemsOfEveryKind) {
  for (const Problem& problem : randomProblems(trials(40), 40000, 1)) check<float>(problem);
  for (const Problem& problem : randomProblems(trials(40), 40000, 2)) check<double>(problem);
}

TEST_P(Fft, IsRightOnLongLines) {
  check<float>({65537});
  check<double>({.length = 16 * 4099, .operation = Operation::Inverse});
  check<float>({.length = 37 * 41 * 43, .operation = Operation::Filter});
  check<float>({.length = 3, .rows = 30011, .isReal = true});
  check<double>({.length = 3 << 16, .isReal = true});
}

TEST_P(Fft, IsRightAtEveryPowerOfTwoOnEveryRung) {
  for (int length = 1; length <= 8192; length *= 2) {
    const Problem problem{.length = length, .batch = length <= 512 ? 139 : 3};
    for (const Method method : {Method::Radix2, Method::Stockham, Method::Tuned}) check<float>(problem, method);
    check<double>(problem);
    if (device().backend == Backend::Cuda && length <= 2048) check<double>(problem, Method::Prebuilt);
  }
  check<double>({.length = 30, .batch = 3}, Method::PlainSum);
}

TEST_P(Fft, KeepsRoundTripParsevalLinearityAndShift) {
  for (Problem problem : randomProblems(trials(30), 5000, 3)) {
    problem = {.length = problem.points()};
    const double allowed = 3 * errorAllowed<double>(problem);
    const std::vector<double> x = randomInput<double>(problem);
    const std::vector<double> y = randomInput<double>(problem, 1);
    const std::vector<double> spectrum = transformed(problem, x);
    EXPECT_LT(distance(transformed({.length = problem.length, .operation = Operation::Inverse}, spectrum), x), allowed);

    const auto energy = [](const std::vector<double>& v) {
      return std::inner_product(v.begin(), v.end(), v.begin(), 0.0L);
    };
    EXPECT_NEAR(energy(spectrum) / problem.length / energy(x), 1, allowed);

    const auto mixed = [](std::vector<double> a, const std::vector<double>& b) {
      std::ranges::transform(a, b, a.begin(), [](double p, double q) { return 2 * p - q / 4; });
      return a;
    };
    EXPECT_LT(distance(transformed(problem, mixed(x, y)), mixed(spectrum, transformed(problem, y))), allowed);

    std::vector<double> shifted = x;
    std::rotate(shifted.begin(), shifted.begin() + 2, shifted.end());
    std::vector<double> turned = spectrum;
    for (int k = 0; k < problem.length; ++k)
      reinterpret_cast<std::complex<double>*>(turned.data())[k] *= std::polar(1.0, 2 * kPi * k / problem.length);
    EXPECT_LT(distance(transformed(problem, shifted), turned), allowed) << problem.length;
  }
}

TEST_P(Fft, ALineThatIsNotANumberSpoilsNoOther) {
  for (const Problem& problem : {Problem{8, 1, 700}, {.length = 45, .batch = 21, .isReal = true}, {4096, 1, 3}}) {
    std::vector<float> input = randomInput<float>(problem);
    input[problem.inputReals()] = NAN;
    const std::vector<float> output = transformed(problem, input);
    for (std::size_t i = 0; i < output.size(); ++i)
      ASSERT_TRUE(i / problem.outputReals() == 1 || std::isfinite(output[i]));
    EXPECT_TRUE(std::isnan(output[problem.outputReals()]));
  }
}

TEST_P(Fft, BlockSizeChangesNoBit) {
  for (const Problem& problem : {Problem{8, 1, 700}, {1024, 1, 37}, {1234, 1, 37}, {30000, 1, 3}, {99999}}) {
    const auto executor = Executor::create(device());
    const Buffer input = executor->upload(randomInput<float>(problem));
    const Buffer output = executor->allocate(input.bytes());
    Transform<float> transform(*executor, problem);
    const auto spectra = [&] {
      executor->fill(output.data(), 0xff, output.bytes());
      transform.run(input.data<float>(), output.data<float>());
      return executor->download(output.data<std::uint32_t>(), output.bytes() / 4);
    };
    const auto expected = spectra();
    int legal = 0;
    for (const int x : {1, 3, 32, 64, 96, 192, 256, 512, 1024}) {
      for (const Kernel& kernel : executor->kernels()) {
        if (!executor->plan(kernel, {x, 1}).refusal.empty()) continue;
        ++legal;
        executor->setShape(executor->kernel(kernel.spec.name), {x, 1});
      }
      EXPECT_TRUE(spectra() == expected) << "length " << problem.length << ", block " << x;
    }
    EXPECT_GE(legal, 4);
  }
}

TEST(FftPlans, CostNoMoreThanNLogNAtAnyLength) {
  std::mt19937 random(4);
  for (const Target& target :
       {Target::cpu(4, 32), Target::cpu(8, 64), Target::gpu(4, 227 << 10), Target::gpu(8, 63 << 10)}) {
    for (int trial = 0; trial < 400; ++trial) {
      const int length = kLongestTransform - (trial < 2 ? 39 * trial : static_cast<int>(random() % kLongestTransform));
      double flops = 0;
      for (const Step& step : planSteps({std::max(2, length >> trial / 16)}, target)) flops += step.flops();
      const double points = std::max(2, length >> trial / 16);
      EXPECT_LT(flops, 40 * points * std::log2(points)) << points;
    }
  }
}

}  // namespace
}  // namespace isobar::engine::fft
