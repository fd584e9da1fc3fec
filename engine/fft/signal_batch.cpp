#include "engine/fft/signal_batch.h"

#include <algorithm>
#include <complex>
#include <numbers>
#include <random>

namespace isobar::engine::fft {
namespace {

using Wide = std::complex<long double>;

/// exp(-2 pi i k / length) for any k, as the product of entries of two short tables.
class Roots {
 public:
  explicit Roots(int length) : mask_(length - 1) {
    const auto root = [&](int k) { return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / length); };
    for (int k = 0; k < std::min(length, kFine); ++k) fine_.push_back(root(k));
    for (int k = 0; k < length; k += kFine) coarse_.push_back(root(k));
  }

  Wide operator()(std::int64_t k) const { return coarse_[(k & mask_) / kFine] * fine_[(k & mask_) % kFine]; }

 private:
  static constexpr int kFine = 4096;
  std::int64_t mask_;
  std::vector<Wide> fine_;
  std::vector<Wide> coarse_;
};

template <class Real>
std::vector<Complex<Real>> signals(int length, std::int64_t count) {
  const Roots roots(length);
  std::vector<Complex<Real>> values(length * count);
  constexpr std::int64_t kChunk = 1 << 14;
#pragma omp parallel for
  for (std::int64_t first = 0; first < std::ssize(values); first += kChunk) {
    std::mt19937 random(first / kChunk);
    const auto noise = [&] { return 0.2L * (random() / 4294967296.0L - 0.5L); };
    for (std::int64_t i = first; i < std::min(first + kChunk, std::ssize(values)); ++i) {
      const Wide tones = roots(-5 * i) + 0.4L * roots(-(length / 16 + 1) * i) + 0.1L * roots(length / 5 * i);
      values[i] = {static_cast<Real>(tones.real() + noise()), static_cast<Real>(tones.imag() + noise())};
    }
  }
  return values;
}

}  // namespace

template <class Real>
SignalBatch<Real>::SignalBatch(Executor& executor, int length, std::int64_t batch)
    : executor_(executor),
      length_(length),
      batch_(batch),
      input_(executor.allocate(sizeof(Complex<Real>) * length * batch)),
      output_(executor.allocate(input_.bytes())) {
  // An odd number of different signals, repeated by doubling, fills any batch quickly.
  const auto distinct = signals<Real>(length, std::min<std::int64_t>(batch, (65536 / length) | 1));
  std::size_t filled = distinct.size() * sizeof(Complex<Real>);
  executor.copy(input_.data(), distinct.data(), filled);
  for (; filled < input_.bytes(); filled *= 2) {
    executor.copy(input_.data() + filled, input_.data(), std::min(filled, input_.bytes() - filled));
  }
}

template <class Real>
double SignalBatch<Real>::relativeError() const {
  const Roots roots(length_);
  const int bins = std::min(length_, std::max(2, (1 << 22) / length_));
  const auto wide = [](Complex<Real> z) { return Wide(z.re, z.im); };
  long double error = 0;
  long double power = 0;  // By Parseval's theorem, the mean of a spectrum's squares is the sum of its signal's.
  for (std::int64_t transform = 0; transform < batch_; transform += std::max<std::int64_t>(1, batch_ - 1)) {
    const auto signal = executor_.download(input() + transform * length_, length_);
    const auto spectrum = executor_.download(output() + transform * length_, length_);
    for (const Complex<Real> value : signal) power += std::norm(wide(value));
#pragma omp parallel for reduction(+ : error)
    for (int sample = 0; sample < bins; ++sample) {
      const std::int64_t bin = (sample + 1) * std::int64_t{2654435761} % length_;  // An odd stride visits each once.
      Wide exact = 0;
      for (int i = 0; i < length_; ++i) exact += wide(signal[i]) * roots(bin * i);
      error += std::norm(wide(spectrum[bin]) - exact) / bins;
    }
  }
  return static_cast<double>(std::sqrt(error / power));
}

template class SignalBatch<float>;
template class SignalBatch<double>;

}  // namespace isobar::engine::fft
