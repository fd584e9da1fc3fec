#pragma once

// The steps that are not passes: those that join passes together, and the lower rungs of the ladder.

#include "engine/fft/step.h"
#include "engine/fft/stockham.h"

namespace isobar::engine::fft {

using ElementwiseKinds =
    Choices<kMultiply, kRepack, kWiden, kRealPart, kMirror, kPlainSum, kBitReversal, kRadix2Stage, kStockhamStage>;

/// One frequency by the definition, in N multiplications.
template <class Real>
ISOBAR_HD Complex<Real> plainSum(const Complex<Real>* signal, int length, int k, const Roots<Real>& roots) {
  Complex<Real> sum{};
  for (int n = 0, turn = 0; n < length; ++n, turn += turn + k < length ? k : k - length) {
    sum = sum + signal[n] * roots(turn);
  }
  return sum;
}

ISOBAR_HD constexpr int bitReversed(int index, int length) {
  int reversed = 0;
  for (int bit = 1; bit < length; bit *= 2) reversed = 2 * reversed + ((index & bit) != 0);
  return reversed;
}

/// Where butterfly j of a radix-2 stage reads and writes, as it merges transforms of length `span`. Cooley and Tukey's
/// writes where it read, and needs its input in bit-reversed order.
struct Radix2Butterfly {
  int from[2];
  int to[2];
  int turn;  ///< The second input is multiplied by exp(-2 pi i turn / period).
  int period;

  ISOBAR_HD Radix2Butterfly(bool isStockham, int length, int span, int j) : turn(j & (span - 1)), period(2 * span) {
    ISOBAR_UNROLL for (int r = 0; r < 2; ++r) {
      to[r] = StockhamStage<2>{span}.destination(j) + r * span;
      from[r] = isStockham ? j + r * (length / 2) : to[r];
    }
  }

  template <class Real>
  ISOBAR_HD void apply(const Complex<Real>* input, Complex<Real>* output) const {
    Complex<Real> values[] = {input[from[0]], input[from[1]] * computedRoot<Real>(turn, period)};
    smallDft<Real>(values);
    output[to[0]] = values[0];
    output[to[1]] = values[1];
  }
};

template <int Kind, class Real>
ISOBAR_HD void computeItem(const StepPlan& plan, const StepView<Real>& view, long long line, int item) {
  const long long first = line * plan.fromLength * plan.width;
  const Complex<Real>* from = view.input() + (Kind == kWiden ? 0 : first);
  Complex<Real>* to = view.output() + (Kind == kRealPart ? 0 : line * plan.length * plan.width);
  if constexpr (Kind == kMultiply) {
    const int n = plan.width == 1 ? item : item / plan.width;
    to[item] = n >= plan.fromLength ? Complex<Real>{}
                                    : (view.response ? from[item] * view.response[n] : from[item]).scaled(view.scale);
  } else if constexpr (Kind == kRepack) {
    const int half = plan.isInverse ? plan.length : plan.fromLength;
    to[item] = repackedAt(item, half, plan.isInverse, view.roots, [&](int k) { return from[k]; });
  } else if constexpr (Kind == kWiden) {
    to[item] = {view.from[first + item], 0};
  } else if constexpr (Kind == kRealPart) {
    view.to[first + item] = from[item].re;
  } else if constexpr (Kind == kMirror) {
    const Complex<Real> z = from[item < plan.fromLength ? item : plan.length - item];
    to[item] = {z.re, item == 0 ? 0 : item < plan.fromLength ? z.im : -z.im};
  } else if constexpr (Kind == kPlainSum) {
    to[item] = plainSum(from, plan.length, item, view.roots);
  } else if constexpr (Kind == kBitReversal) {
    to[item] = from[bitReversed(item, plan.length)];
  } else {
    Radix2Butterfly(Kind == kStockhamStage, plan.length, view.span, item).apply(from, to);
  }
}

}  // namespace isobar::engine::fft
