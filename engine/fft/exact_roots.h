#pragma once

#include <bit>
#include <complex>
#include <cstdint>
#include <numbers>
#include <vector>

namespace isobar::engine::fft {

using Wide = std::complex<long double>;

/// Without the library's care for infinities, which costs more than the product.
inline Wide product(const Wide& a, const Wide& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// exp(-2 pi i k / period) in extended precision, from two tables of about the square root of the period.
class ExactRoots {
 public:
  explicit ExactRoots(std::int64_t period)
      : period_(period), shift_(static_cast<int>(std::bit_width<std::uint64_t>(period)) / 2) {
    const auto root = [&](std::int64_t k) {
      return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / period);
    };
    for (std::int64_t k = 0; k < 1 << shift_; ++k) fine_.push_back(root(k));
    for (std::int64_t k = 0; k < period; k += 1 << shift_) coarse_.push_back(root(k));
  }

  /// For k of 0 or more.
  Wide operator()(std::int64_t k) const {
    k %= period_;
    return product(coarse_[k >> shift_], fine_[k & ((1 << shift_) - 1)]);
  }

 private:
  std::int64_t period_;
  int shift_;
  std::vector<Wide> fine_;
  std::vector<Wide> coarse_;
};

}  // namespace isobar::engine::fft
