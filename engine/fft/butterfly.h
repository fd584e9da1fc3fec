#pragma once

// The arithmetic of every transform, for a number or a Pack of numbers, on any back end. NVRTC compiles this file and
// those that build on it, so they include nothing from the standard library.

#include "engine/exec/host_device.h"

namespace isobar::engine::fft {

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re, im;

  ISOBAR_HD Complex operator+(Complex b) const { return {re + b.re, im + b.im}; }
  ISOBAR_HD Complex operator-(Complex b) const { return {re - b.re, im - b.im}; }
  template <class U>
  ISOBAR_HD Complex operator*(Complex<U> b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  template <class Real>
  ISOBAR_HD Complex scaled(Real factor) const {
    return {factor * re, factor * im};
  }
  /// A forward transform between two swaps is an inverse one.
  ISOBAR_HD Complex swapped() const { return {im, re}; }
};

inline constexpr double kPi = 3.14159265358979323846;

/// exp(-2 pi i k / N) for each k, worked out by the compiler.
template <int N>
struct UnitCircle {
  double re[N] = {};
  double im[N] = {};

  ISOBAR_HD constexpr UnitCircle() {
    for (int k = 0; k < N; ++k) {
      const int quarters = (8 * k + N) / (2 * N);
      const double angle = kPi * (4 * k - quarters * N) / (2 * N);
      double cosine = 1;
      double sine = 1;
      for (int power = 20; power > 0; power -= 2) {
        cosine = 1 - cosine * angle * angle / (power * (power - 1));
        sine = 1 - sine * angle * angle / (power * (power + 1));
      }
      const double turning[] = {cosine, -angle * sine, -cosine, angle * sine};
      re[k] = turning[quarters % 4];
      im[k] = turning[(quarters + 1) % 4];
    }
  }
};

/// exp(-2 pi i k / period), from a sine and a cosine. A GPU's quick ones are in hardware, and lose two or three bits.
template <class Real, bool IsQuick = false>
ISOBAR_HD Complex<Real> computedRoot(int k, int period) {
  Complex<Real> root;
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Real) == 4 && IsQuick) __sincosf(k * static_cast<float>(-2 * kPi / period), &root.im, &root.re);
  if constexpr (sizeof(Real) == 4 && !IsQuick) sincospif(k * (-2.0F / period), &root.im, &root.re);
  if constexpr (sizeof(Real) == 8) sincospi(k * (-2.0 / period), &root.im, &root.re);
#else
  const double angle = -2 * kPi * k / period;
  root = {static_cast<Real>(__builtin_cos(angle)), static_cast<Real>(__builtin_sin(angle))};
#endif
  return root;
}

/// z times exp(-2 pi i turn / N), for a turn that is known once the caller's loop is unrolled.
template <class Real, int N, class T>
ISOBAR_HD Complex<T> rotated(Complex<T> z, int turn, const UnitCircle<N>& circle) {
  if (turn == 0) return z;
  if (4 * turn == N) return {z.im, Real(-1) * z.re};
  return z * Complex<Real>{static_cast<Real>(circle.re[turn]), static_cast<Real>(circle.im[turn])};
}

/// For an odd prime. Results k and Radix - k share their products, which halves the work of the plain sum.
template <class Real, int Radix, class T>
ISOBAR_HD void primeDft(Complex<T> (&values)[Radix]) {
  constexpr UnitCircle<Radix> kCircle;
  constexpr int kPairs = Radix / 2;
  const Complex<T> first = values[0];
  Complex<T> sums[kPairs];
  Complex<T> differences[kPairs];
  ISOBAR_UNROLL for (int n = 1; n <= kPairs; ++n) {
    sums[n - 1] = values[n] + values[Radix - n];
    differences[n - 1] = values[n] - values[Radix - n];
    values[0] = values[0] + sums[n - 1];
  }
  ISOBAR_UNROLL for (int k = 1; k <= kPairs; ++k) {
    Complex<T> even = first;
    Complex<T> odd = differences[0].scaled(static_cast<Real>(kCircle.im[k]));
    ISOBAR_UNROLL for (int n = 1; n <= kPairs; ++n) {
      even = even + sums[n - 1].scaled(static_cast<Real>(kCircle.re[n * k % Radix]));
      if (n > 1) odd = odd + differences[n - 1].scaled(static_cast<Real>(kCircle.im[n * k % Radix]));
    }
    values[k] = {even.re - odd.im, even.im + odd.re};
    values[Radix - k] = {even.re + odd.im, even.im - odd.re};
  }
}

/// The factor by which a small transform is split: one prime to the rest if there is one. A prime's is itself.
ISOBAR_HD constexpr int splitOf(int radix) {
  int prime = 2;
  while (prime < radix && radix % prime != 0) ++prime;
  int power = prime;
  while (radix % (power * prime) == 0) power *= prime;
  return power < radix ? power : radix % 16 == 0 ? 4 : prime;
}

/// The discrete Fourier transform of values held in registers, in natural order. It is split by Cooley and Tukey's
/// rule, or where the factors are coprime by Good and Thomas's, which needs no twiddles.
template <class Real, int Radix, class T>
ISOBAR_HD void smallDft(Complex<T> (&values)[Radix]) {
  constexpr int kParts = splitOf(Radix);
  if constexpr (Radix == 2) {
    const Complex<T> sum = values[0] + values[1];
    values[1] = values[0] - values[1];
    values[0] = sum;
  } else if constexpr (Radix == 4) {  // Most butterflies are made of these, and compile sooner for having it spelt out.
    const Complex<T> even[] = {values[0] + values[2], values[0] - values[2]};
    const Complex<T> odd[] = {values[1] + values[3], values[1] - values[3]};
    values[0] = even[0] + odd[0];
    values[1] = {even[1].re + odd[1].im, even[1].im - odd[1].re};
    values[2] = even[0] - odd[0];
    values[3] = {even[1].re - odd[1].im, even[1].im + odd[1].re};
  } else if constexpr (Radix > 2 && kParts == Radix) {
    primeDft<Real>(values);
  } else if constexpr (Radix > 2) {
    constexpr UnitCircle<Radix> kCircle;
    constexpr int kEach = Radix / kParts;
    constexpr bool kAreCoprime = kEach % kParts != 0;
    Complex<T> parts[kParts][kEach];
    ISOBAR_UNROLL for (int part = 0; part < kParts; ++part) {
      ISOBAR_UNROLL for (int n = 0; n < kEach; ++n) {
        parts[part][n] = values[((kAreCoprime ? kEach : 1) * part + kParts * n) % Radix];
      }
      smallDft<Real>(parts[part]);
    }
    ISOBAR_UNROLL for (int k = 0; k < kEach; ++k) {
      Complex<T> across[kParts];
      ISOBAR_UNROLL for (int part = 0; part < kParts; ++part) {
        across[part] = kAreCoprime ? parts[part][k] : rotated<Real>(parts[part][k], part * k, kCircle);
      }
      smallDft<Real>(across);
      ISOBAR_UNROLL for (int m = 0; m < kParts; ++m) {
        values[k + kEach * m] = across[kAreCoprime ? (k + kEach * m) % kParts : m];
      }
    }
  }
}

/// Multiplies each value but the first by its factor.
template <class T, int Radix, class FactorOf>
ISOBAR_HD void twiddle(Complex<T> (&values)[Radix], const FactorOf& factorOf) {
  ISOBAR_UNROLL for (int r = 1; r < Radix; ++r) values[r] = values[r] * factorOf(r);
}

/// Calls use(r, w^r) for r from 1 to Last, where powerOf(r) gives w^r and is asked only for powers of two. With a base,
/// each is multiplied by that, and r starts at 0.
template <int Last, class T, class PowerOf, class Use>
ISOBAR_HD void forEachPower(const Complex<T>* base, const PowerOf& powerOf, const Use& use) {
  Complex<T> doublings[Last + 1];
  Complex<T> powers[Last + 1];
  if (base) use(0, powers[0] = *base);
  ISOBAR_UNROLL for (int r = 1; r <= Last; ++r) {
    const int lowest = r & -r;
    if (r == lowest) doublings[r] = powerOf(r);
    use(r, powers[r] = r == lowest && !base ? doublings[r] : powers[r - lowest] * doublings[lowest]);
  }
}

/// The middle of a convolution: the last forward stage, the product with a response, and the first stage back. The
/// values are swapped from here on. Rader's algorithm keeps one element aside, which meets the others at frequency 0.
template <class Real, int Radix, class T, class ResponseOf>
ISOBAR_HD void convolve(Complex<T> (&values)[Radix], const ResponseOf& responseOf, Complex<T>* aside) {
  smallDft<Real>(values);
  const Complex<T> sum = values[0];
  ISOBAR_UNROLL for (int r = 0; r < Radix; ++r) values[r] = (values[r] * responseOf(r)).swapped();
  if (aside) {
    values[0] = values[0] + aside->swapped();
    *aside = (*aside + sum).swapped();
  }
  smallDft<Real>(values);
}

/// A real signal of length 2h is transformed as h complex numbers Z. This gives its X[k] from Z[k] and Z[h - k], where
/// `root` is exp(-pi i k / h); or, for the inverse, Z[k] from X[k] and X[h - k].
template <class Real, class T>
ISOBAR_HD Complex<T> repacked(const Complex<T>& own, const Complex<T>& mirror, Complex<Real> root, bool isInverse) {
  const Complex<T> even{own.re + mirror.re, own.im - mirror.im};
  const Complex<T> odd{own.re - mirror.re, own.im + mirror.im};
  return (even + odd * Complex<Real>{root.im, isInverse ? root.re : -root.re}).scaled(Real(0.5));
}

}  // namespace isobar::engine::fft
