#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <numbers>
#include <random>

#include "engine/core/error.h"
#include "engine/fft/signal_batch.h"
#include "engine/registry.h"
#include "tests/support/backends.h"
#include "tests/support/scratch.h"

namespace isobar::engine::fft {
namespace {

class Fft : public tests::BackendTest {};
ON_EVERY_BACKEND(Fft);

using Exact = std::complex<long double>;

/// A textbook recursion in extended precision, which shares nothing with the code under test.
std::vector<Exact> referenceFft(std::vector<Exact> values) {
  const std::size_t half = values.size() / 2;
  if (half == 0) return values;
  std::vector<Exact> even(half), odd(half);
  for (std::size_t i = 0; i < half; ++i) even[i] = values[2 * i], odd[i] = values[2 * i + 1];
  even = referenceFft(std::move(even));
  odd = referenceFft(std::move(odd));
  for (std::size_t k = 0; k < half; ++k) {
    const Exact turned = odd[k] * std::polar(1.0L, -std::numbers::pi_v<long double> * k / half);
    values[k] = even[k] + turned;
    values[k + half] = even[k] - turned;
  }
  return values;
}

template <class Real>
std::vector<Complex<Real>> randomSignals(std::size_t points) {
  std::mt19937 random(points);
  std::normal_distribution<Real> normal;
  std::vector<Complex<Real>> values(points);
  for (auto& value : values) value = {normal(random), normal(random)};
  return values;
}

template <class Real>
void expectEveryLength(const Device& device) {
  for (int length = 1; length <= 1 << 17; length *= 2) {
    const int batch = length <= 512 ? 139 : length <= 8192 ? 3 : 1;
    const auto executor = Executor::create(device);
    const auto signals = randomSignals<Real>(length * batch);
    const Buffer input = executor->upload(signals);
    const Buffer output = executor->allocate(input.bytes());
    Transform<Real>(*executor, length, batch).run(input.data<Complex<Real>>(), output.data<Complex<Real>>());
    const auto spectra = executor->download(output.data<Complex<Real>>(), signals.size());

    for (int first = 0; first < length * batch; first += length) {
      std::vector<Exact> exact(length);
      for (int i = 0; i < length; ++i) exact[i] = {signals[first + i].re, signals[first + i].im};
      exact = referenceFft(exact);
      long double error = 0, power = 0;
      for (int i = 0; i < length; ++i) {
        error += std::norm(Exact(spectra[first + i].re, spectra[first + i].im) - exact[i]);
        power += std::norm(exact[i]);
      }
      ASSERT_LT(std::sqrt(error / power), std::numeric_limits<Real>::epsilon() * std::log2(2 * length))
          << "length " << length;
    }
  }
}

TEST_P(Fft, MatchesAnIndependentTransformAtEveryLength) {
  expectEveryLength<float>(device());
  expectEveryLength<double>(device());
}

TEST_P(Fft, BlockSizeChangesNoBit) {
  for (const int length : {8, 64, 1024, 16384}) {
    const auto executor = Executor::create(device());
    constexpr int kBatch = 37;
    const SignalBatch<float> signals(*executor, length, kBatch);
    Transform<float> transform(*executor, length, kBatch);
    const auto spectra = [&] {
      executor->copy(signals.output(), signals.input(), sizeof(Complex<float>) * length * kBatch);
      transform.run(signals.input(), signals.output());
      return executor->download(reinterpret_cast<std::uint32_t*>(signals.output()), 2 * length * kBatch);
    };
    const auto expected = spectra();
    Kernel& kernel = executor->kernel(executor->kernels().front().spec.name);
    int legal = 0;
    for (const int x : {1, 3, 32, 64, 96, 192, 256, 512, 1024}) {
      if (!executor->plan(kernel, {x, 1}).refusal.empty()) continue;
      ++legal;
      executor->setShape(kernel, {x, 1});
      EXPECT_TRUE(spectra() == expected) << "length " << length << ", block " << x;
    }
    EXPECT_GE(legal, 4);
  }
}

TEST_P(Fft, TheReportedErrorTellsRightFromWrong) {
  for (const int length : {1, 256, 32768}) {
    const auto executor = Executor::create(device());
    const SignalBatch<float> signals(*executor, length, 5);
    EXPECT_GT(signals.relativeError(), 0.01);
    Transform<float>(*executor, length, 5).run(signals.input(), signals.output());
    EXPECT_LT(signals.relativeError(), 1e-6);
  }
}

TEST_P(Fft, TheSpectrumOnShowPeaksAtTheLoudestTone) {
  const WorkloadType& type = workloadType("fft");
  const auto executor = Executor::create(device());
  const auto workload = type.create(*executor, Settings(type.parameters, {{"size", "256"}, {"batch", "2"}}));
  const std::vector<float> spectrum = workload->sample(1, 0);
  const auto peak = std::ranges::max_element(spectrum);
  EXPECT_EQ(workload->facts().fields[1].xStart + (peak - spectrum.begin()), 5);
  EXPECT_NEAR(*peak, 0, 0.2);  // dB
}

TEST_P(Fft, TooLargeABatchIsRefused) {
  const WorkloadType& type = workloadType("fft");
  EXPECT_THAT(
      [&] {
        type.create(*Executor::create(device()),
                    Settings(type.parameters, {{"size", "1048576"}, {"batch", "100000000"}}));
      },
      tests::throwsSaying<InputError>("the largest that fits is"));
}

}  // namespace
}  // namespace isobar::engine::fft
