#pragma once

// Stockham's algorithm for powers of two, which sorts as it goes.

#include "engine/fft/butterfly.h"

namespace isobar::engine::fft {

/// A stage merges transforms of length `span`, Radix at a time. Butterfly j takes elements j + r length / Radix, and
/// its results belong at destination(j) + r span. Every stage reads and writes in order, so no bit reversal is left.
template <int Radix>
struct StockhamStage {
  int span;

  ISOBAR_HD int destination(int j) const { return (j & -span) * Radix + (j & (span - 1)); }

  /// The stage's twiddles follow those of the stages before it, which number span - 1.
  ISOBAR_HD int twiddleIndex(int r, int j) const { return r * span - 1 + (j & (span - 1)); }

  template <class Real>
  ISOBAR_HD void butterfly(Complex<Real> (&values)[Radix], int j, const Complex<Real>* twiddles) const {
    if (span > 1) twiddle(values, [&](int r) { return twiddles[twiddleIndex(r, j)]; });
    smallDft<Real>(values);
  }
};

/// The longest transform with a prebuilt kernel: 32 KiB, which fits any supported GPU's shared memory.
template <class Real>
inline constexpr int kLongestPrebuilt = 32768 / sizeof(Complex<Real>);

/// The radix of every stage but perhaps the last. Short transforms take less, so that on a GPU at least four
/// threads share each one and read whole sectors.
ISOBAR_HD constexpr int mainRadix(int length) {
  return length >= 256 ? 16 : length >= 32 ? 8 : length >= 16 ? 4 : length >= 2 ? 2 : 1;
}

ISOBAR_HD constexpr int radixAt(int length, int span) {
  return length / span < mainRadix(length) ? length / span : mainRadix(length);
}

}  // namespace isobar::engine::fft
