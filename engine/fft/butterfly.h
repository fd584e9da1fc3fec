#pragma once

// The arithmetic of Stockham's algorithm, for a number or a Pack of numbers, on any back end.

#include <cstdint>

#include "engine/exec/host_device.h"

namespace isobar::engine::fft {

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re, im;

  ISOBAR_HD Complex operator+(const Complex& b) const { return {re + b.re, im + b.im}; }
  ISOBAR_HD Complex operator-(const Complex& b) const { return {re - b.re, im - b.im}; }
  template <class U>
  ISOBAR_HD Complex operator*(const Complex<U>& b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
};

inline constexpr int kLargestRadix = 16;

/// z times exp(-2 pi i turn / 16), for a turn from 0 to 7 that is known once the caller's loop is unrolled.
template <class Real, class T>
ISOBAR_HD Complex<T> rotated(const Complex<T>& z, int turn) {
  constexpr double kCosines[] = {1, 0.92387953251128675613, 0.70710678118654752440, 0.38268343236508977173, 0};
  if (turn == 0) return z;
  if (turn == 4) return {z.im, Real(-1) * z.re};
  const double cosine = turn < 4 ? kCosines[turn] : -kCosines[8 - turn];
  const double sine = kCosines[turn < 4 ? 4 - turn : turn - 4];
  return z * Complex<Real>{static_cast<Real>(cosine), static_cast<Real>(-sine)};
}

/// The discrete Fourier transform of values held in registers, in natural order.
template <class Real, int Radix, class T>
ISOBAR_HD void smallDft(Complex<T> (&values)[Radix]) {
  if constexpr (Radix > 1) {
    constexpr int kHalf = Radix / 2;
    Complex<T> even[kHalf];
    Complex<T> odd[kHalf];
    ISOBAR_UNROLL for (int k = 0; k < kHalf; ++k) {
      even[k] = values[2 * k];
      odd[k] = values[2 * k + 1];
    }
    smallDft<Real>(even);
    smallDft<Real>(odd);
    ISOBAR_UNROLL for (int k = 0; k < kHalf; ++k) {
      const Complex<T> turned = rotated<Real>(odd[k], k * kLargestRadix / Radix);
      values[k] = even[k] + turned;
      values[k + kHalf] = even[k] - turned;
    }
  }
}

/// A stage merges transforms of length `span`, Radix at a time. Butterfly j takes elements j + r length / Radix, and
/// its results belong at destination(j) + r span. Every stage reads and writes in order, so no bit reversal is left.
template <int Radix>
struct Stage {
  int span;

  ISOBAR_HD int destination(int j) const { return (j & -span) * Radix + (j & (span - 1)); }

  /// The stage's twiddles follow those of the stages before it, which number span - 1.
  ISOBAR_HD int twiddleIndex(int r, int j) const { return r * span - 1 + (j & (span - 1)); }

  template <class Real, class T>
  ISOBAR_HD void butterfly(Complex<T> (&values)[Radix], int j, const Complex<Real>* twiddles) const {
    if (span > 1) {
      ISOBAR_UNROLL for (int r = 1; r < Radix; ++r) values[r] = values[r] * twiddles[twiddleIndex(r, j)];
    }
    smallDft<Real>(values);
  }

  /// One butterfly from memory to memory.
  template <class Real, class T>
  ISOBAR_HD void apply(const Complex<T>* from, Complex<T>* to, int length, int j, const Complex<Real>* twiddles) const {
    Complex<T> values[Radix];
    ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) values[r] = from[j + r * (length / Radix)];
    butterfly(values, j, twiddles);
    ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) to[destination(j) + r * span] = values[r];
  }
};

/// Calls visit(Stage<radix>{span}).
template <class Visit>
ISOBAR_HD void withStage(int radix, int span, Visit visit) {
  if (radix == 16) return visit(Stage<16>{span});
  if (radix == 8) return visit(Stage<8>{span});
  if (radix == 4) return visit(Stage<4>{span});
  if (radix == 2) return visit(Stage<2>{span});
  return visit(Stage<1>{span});
}

/// The radix of every stage but perhaps the last. Short transforms take less, so that on a GPU at least four
/// threads share each one and read whole sectors.
ISOBAR_HD constexpr int mainRadix(int length) {
  return length >= 256 ? 16 : length >= 32 ? 8 : length >= 16 ? 4 : length >= 2 ? 2 : 1;
}

ISOBAR_HD constexpr int radixAt(int length, int span) {
  return length / span < mainRadix(length) ? length / span : mainRadix(length);
}

/// The argument of every kernel of the transform.
template <class Real>
struct TransformView {
  const Complex<Real>* from;
  Complex<Real>* to;
  const Complex<Real>* twiddles;
  std::int64_t batch;
  int length;
  int span;  ///< Of the stage, for a launch that does one.
};

/// For transforms too long to stay on chip, each stage is a launch. An item is kLargestRadix elements' worth of
/// butterflies, so that every stage has as many.
template <class Real>
ISOBAR_HD void passItem(const TransformView<Real>& view, std::int64_t item) {
  const int items = view.length / kLargestRadix;
  const int first = static_cast<int>(item & (items - 1));
  const std::int64_t offset = (item - first) * kLargestRadix;
  const int radix = radixAt(view.length, view.span);
  withStage(radix, view.span, [&](auto stage) {
    for (int j = first; j < view.length / radix; j += items) {
      stage.apply(view.from + offset, view.to + offset, view.length, j, view.twiddles);
    }
  });
}

}  // namespace isobar::engine::fft
