#pragma once

// Pack<Real, N> is N consecutive values that are computed together, so that one formula serves every back end.
// On a CPU it is a vector register. On a GPU it is one thread's share of a row, moved with 16-byte accesses.

#include <cmath>
#include <cstring>
#include <utility>

#include "engine/exec/host_device.h"

#if defined(ISOBAR_VECTOR_BYTES) && defined(__x86_64__) && !defined(__clang__)
// glibc has vector forms of these, but declares them only under -ffast-math.
extern "C" {
[[gnu::simd("notinbranch")]] float log1pf(float) noexcept;
[[gnu::simd("notinbranch")]] float expm1f(float) noexcept;
[[gnu::simd("notinbranch")]] float logf(float) noexcept;
[[gnu::simd("notinbranch")]] float expf(float) noexcept;
[[gnu::simd("notinbranch")]] double log(double) noexcept;
[[gnu::simd("notinbranch")]] double exp(double) noexcept;
[[gnu::simd("notinbranch")]] double log1p(double) noexcept;
[[gnu::simd("notinbranch")]] double expm1(double) noexcept;
}
#endif

namespace isobar::engine {

/// On a GPU, to about a unit in the last place. Exact FP64 division has a branch that loads cannot be moved across.
template <class Real>
ISOBAR_HD Real quotient(Real a, Real b) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Real) == 8) {
    double inverse;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(b));
    const double error = fma(-b, inverse, 1.0);
    inverse = fma(inverse, fma(error, error, error), inverse);
    const double rough = a * inverse;
    return fma(fma(-b, rough, a), inverse, rough);
  }
#endif
  return a / b;
}

#ifdef __CUDACC__
#define ISOBAR_LANEWISE(result, expression) \
  ISOBAR_UNROLL for (int lane = 0; lane < N; ++lane)(result).lanes[lane] = (expression)
#define ISOBAR_PACK_OPERATOR(op)                             \
  ISOBAR_HD friend Pack operator op(Pack a, const Pack& b) { \
    ISOBAR_LANEWISE(a, a.lanes[lane] op b.lanes[lane]);      \
    return a;                                                \
  }
#else
#define ISOBAR_PACK_OPERATOR(op)                             \
  ISOBAR_HD friend Pack operator op(Pack a, const Pack& b) { \
    a.lanes = a.lanes op b.lanes;                            \
    return a;                                                \
  }
#endif

template <class Real, int N>
struct Product;

template <class RealType, int N>
struct alignas(N * sizeof(RealType)) Pack {
  using Real = RealType;
  static constexpr int kSize = N;

#ifdef __CUDACC__
  Real lanes[N];

  ISOBAR_HD Pack(Real value = 0) { ISOBAR_LANEWISE(*this, value); }

  /// Addresses are aligned to the pack's size.
  ISOBAR_HD static Pack load(const Real* from) { return *reinterpret_cast<const Pack*>(from); }
  ISOBAR_HD void store(Real* to) const { *reinterpret_cast<Pack*>(to) = *this; }

  /// Lanes First to First + N - 1 of `low` followed by `high`.
  template <int First>
  ISOBAR_HD static Pack window(const Pack& low, const Pack& high) {
    Pack result;
    ISOBAR_LANEWISE(result, First + lane < N ? low.lanes[(First + lane) % N] : high.lanes[(First + lane) % N]);
    return result;
  }

  /// Takes `then` in the lanes where `test` is above zero.
  ISOBAR_HD friend Pack wherePositive(Pack test, const Pack& then, const Pack& otherwise) {
    ISOBAR_LANEWISE(test, test.lanes[lane] > 0 ? then.lanes[lane] : otherwise.lanes[lane]);
    return test;
  }

  ISOBAR_HD friend Pack larger(Pack a, const Pack& b) {
    ISOBAR_LANEWISE(a, sizeof(Real) == 4 ? fmaxf(a[lane], b[lane]) : a[lane] > b[lane] ? a[lane] : b[lane]);
    return a;
  }
  ISOBAR_HD friend Pack smaller(Pack a, const Pack& b) {
    ISOBAR_LANEWISE(a, sizeof(Real) == 4 ? fminf(a[lane], b[lane]) : a[lane] < b[lane] ? a[lane] : b[lane]);
    return a;
  }

  ISOBAR_HD friend Product<Real, N> operator*(const Pack& a, const Pack& b) { return {a, b}; }
  ISOBAR_HD friend Pack operator/(Pack a, const Pack& b) {
    ISOBAR_LANEWISE(a, quotient(a[lane], b[lane]));
    return a;
  }

  /// False if any lane is zero, negative or NaN.
  ISOBAR_HD bool allPositive() const {
    bool all = true;
    ISOBAR_UNROLL for (int lane = 0; lane < N; ++lane) all &= lanes[lane] > 0;
    return all;
  }
#else
  typedef Real Lanes __attribute__((vector_size(N * sizeof(Real))));
  Lanes lanes;

  ISOBAR_HD Pack(Real value = 0) : lanes(value - Lanes{}) {}

  ISOBAR_HD static Pack load(const Real* from) {
    Pack result;
    result.lanes = *reinterpret_cast<const Lanes*>(from);
    return result;
  }
  ISOBAR_HD void store(Real* to) const { *reinterpret_cast<Lanes*>(to) = lanes; }

  template <int First>
  ISOBAR_HD static Pack window(const Pack& low, const Pack& high) {
    return shuffle<First>(low, high, std::make_integer_sequence<int, N>());
  }

  ISOBAR_HD friend Pack wherePositive(Pack test, const Pack& then, const Pack& otherwise) {
    test.lanes = test.lanes > 0 ? then.lanes : otherwise.lanes;
    return test;
  }

  ISOBAR_HD friend Pack larger(Pack a, const Pack& b) {
    a.lanes = a.lanes > b.lanes ? a.lanes : b.lanes;
    return a;
  }
  ISOBAR_HD friend Pack smaller(Pack a, const Pack& b) {
    a.lanes = a.lanes < b.lanes ? a.lanes : b.lanes;
    return a;
  }

  ISOBAR_PACK_OPERATOR(*)
  ISOBAR_PACK_OPERATOR(/)

  ISOBAR_HD bool allPositive() const {
    const auto failed = !(lanes > 0);
    unsigned long long words[sizeof failed / 8];
    std::memcpy(words, &failed, sizeof failed);
    unsigned long long any = 0;
    for (const unsigned long long word : words) any |= word;
    return any == 0;
  }

  template <int First, int... Lane>
  ISOBAR_HD static Pack shuffle(Pack low, const Pack& high, std::integer_sequence<int, Lane...>) {
    low.lanes = __builtin_shufflevector(low.lanes, high.lanes, (First + Lane)...);
    return low;
  }
#endif

  ISOBAR_PACK_OPERATOR(+)
  ISOBAR_PACK_OPERATOR(-)
  template <class Term>
  ISOBAR_HD Pack& operator+=(const Term& other) {
    return *this = *this + other;
  }
  ISOBAR_HD Real operator[](int lane) const { return lanes[lane]; }

  ISOBAR_HD friend Pack positivePart(const Pack& a) { return larger(a, Pack()); }

  /// (1 + x)^exponent - 1, which keeps its relative accuracy for small x.
  ISOBAR_HD friend Pack relativePower(const Pack& x, Real exponent) {
#ifndef __CUDACC__
    // On a CPU the library's calls spill every register. For usual x, short series of ln(1 + x) = 2 atanh(t) and of
    // exp(y) - 1 are as exact.
    constexpr int kTerms = sizeof(Real) == 4 ? 10 : 18;
    const Pack t = x / (2 + x);
    Pack sum;
    ISOBAR_UNROLL for (int k = kTerms - 3; k >= 0; --k) sum = sum * (t * t) + Real(2.0 / (2 * k + 1));
    const Pack y = exponent * t * sum;
    if ((1 - larger(9 * t * t, y * y)).allPositive()) {
      long double coefficient = 1;
      ISOBAR_UNROLL for (int k = 2; k <= kTerms; ++k) coefficient /= k;
      sum = 0;
      ISOBAR_UNROLL for (int k = kTerms; k > 1; coefficient *= k--) sum = sum * y + Real(coefficient);
      return y + y * y * sum;
    }
#endif
    return (exponent * x.template apply<Function::Log1p>()).template apply<Function::Expm1>();
  }
  ISOBAR_HD friend Pack logarithm(const Pack& x) { return x.template apply<Function::Log>(); }
  ISOBAR_HD friend Pack exponential(const Pack& x) { return x.template apply<Function::Exp>(); }
  ISOBAR_HD friend Pack squareRoot(const Pack& x) { return x.template apply<Function::Sqrt>(); }

 private:
  enum class Function { Log1p, Expm1, Log, Exp, Sqrt };

  template <Function F>
  ISOBAR_HD Pack apply() const {
    alignas(Pack) Real values[N];
    store(values);
#if defined(__CUDACC__) || !defined(ISOBAR_VECTOR_BYTES)
    ISOBAR_UNROLL
#else
#pragma omp simd simdlen(N)
#endif
    for (int lane = 0; lane < N; ++lane) {
      const Real x = values[lane];
      if constexpr (sizeof(Real) == 4) {
        values[lane] = F == Function::Log1p   ? log1pf(x)
                       : F == Function::Expm1 ? expm1f(x)
                       : F == Function::Log   ? logf(x)
                       : F == Function::Exp   ? expf(x)
                                              : sqrtf(x);
      } else {
        values[lane] = F == Function::Log1p   ? log1p(x)
                       : F == Function::Expm1 ? expm1(x)
                       : F == Function::Log   ? log(x)
                       : F == Function::Exp   ? exp(x)
                                              : sqrt(x);
      }
    }
    return load(values);
  }
};

#ifdef __CUDACC__
/// A product that remembers its factors, so that adding to it is one fused multiply-add. Left to itself, the compiler
/// would choose what to fuse afresh in each build of a kernel.
template <class Real, int N>
struct Product : Pack<Real, N> {
  using P = Pack<Real, N>;

  P left, right;

  ISOBAR_HD Product(const P& a, const P& b) : left(a), right(b) { ISOBAR_LANEWISE(*this, a[lane] * b[lane]); }

  template <int Sign, int OtherSign>
  ISOBAR_HD P with(P other) const {
    ISOBAR_LANEWISE(
        other, std::fma(Sign > 0 ? left[lane] : -left[lane], right[lane], OtherSign > 0 ? other[lane] : -other[lane]));
    return other;
  }

  ISOBAR_HD friend P operator+(const Product& a, const P& b) { return a.template with<1, 1>(b); }
  ISOBAR_HD friend P operator-(const Product& a, const P& b) { return a.template with<1, -1>(b); }
  ISOBAR_HD friend P operator+(const P& a, const Product& b) { return b.template with<1, 1>(a); }
  ISOBAR_HD friend P operator-(const P& a, const Product& b) { return b.template with<-1, 1>(a); }
  ISOBAR_HD friend P operator+(const Product& a, const Product& b) { return b.template with<1, 1>(a); }
  ISOBAR_HD friend P operator-(const Product& a, const Product& b) { return b.template with<-1, 1>(a); }
};
#endif

#undef ISOBAR_LANEWISE
#undef ISOBAR_PACK_OPERATOR

}  // namespace isobar::engine
