#pragma once

// Moving numbers between memory and the lanes of a CPU's vectors. Addresses need not be aligned.

#include "engine/exec/pack.h"
#include "engine/fft/butterfly.h"

namespace isobar::engine::fft {

template <class P>
ISOBAR_HD P loadAnywhere(const typename P::Real* from) {
  P values;
  std::memcpy(&values.lanes, from, sizeof(P));
  return values;
}

template <class P>
ISOBAR_HD void storeAnywhere(const P& values, typename P::Real* to) {
  std::memcpy(to, &values.lanes, sizeof(P));
}

template <auto Source, class P, int... Lane>
ISOBAR_HD P gathered(P low, const P& high, std::integer_sequence<int, Lane...>) {
  low.lanes = __builtin_shufflevector(low.lanes, high.lanes, Source(Lane)...);
  return low;
}

/// Each lane takes lane Source(lane) of `low` followed by `high`.
template <auto Source, class P>
ISOBAR_HD P gathered(const P& low, const P& high) {
  return gathered<Source>(low, high, std::make_integer_sequence<int, P::kSize>());
}

// Shuffles are cheap only within 16 bytes, so neighbouring complex numbers are spread over the lanes out of order.

/// Where a lane's real part (0) or imaginary part (1) lies among the numbers.
template <class P, int Part>
ISOBAR_HD constexpr int sourceOf(int lane) {
  constexpr int kHalf = 8 / sizeof(typename P::Real);
  return lane / (2 * kHalf) * 2 * kHalf + lane % kHalf * 2 + (lane & kHalf ? P::kSize : 0) + Part;
}

template <class P>
ISOBAR_HD constexpr int laneOf(int neighbour) {
  constexpr int kHalf = 8 / sizeof(typename P::Real);
  const int within = neighbour % (P::kSize / 2);
  return within / kHalf * 2 * kHalf + within % kHalf + (neighbour < P::kSize / 2 ? 0 : kHalf);
}

template <class P, int First>
constexpr int partAt(int place) {
  return laneOf<P>((First + place) / 2) + place % 2 * P::kSize;
}

template <int Size, int Block, int First>
constexpr int blocksInTurn(int lane) {
  return First + (lane & Block ? Size + lane - Block : lane);
}

/// Neighbouring complex numbers, one to a lane.
template <class P>
ISOBAR_HD Complex<P> loadAcross(const typename P::Real* from) {
  const P low = loadAnywhere<P>(from);
  const P high = loadAnywhere<P>(from + P::kSize);
  return {gathered<sourceOf<P, 0>>(low, high), gathered<sourceOf<P, 1>>(low, high)};
}

template <class P>
ISOBAR_HD void storeAcross(const Complex<P>& z, typename P::Real* to) {
  storeAnywhere(gathered<partAt<P, 0>>(z.re, z.im), to);
  storeAnywhere(gathered<partAt<P, P::kSize>>(z.re, z.im), to + P::kSize);
}

template <class P, int Block = P::kSize / 2>
ISOBAR_HD void transpose(P (&rows)[P::kSize]) {
  ISOBAR_UNROLL for (int row = 0; row < P::kSize; ++row) {
    if (row & Block) continue;
    const P upper = rows[row];
    rows[row] = gathered<blocksInTurn<P::kSize, Block, 0>>(upper, rows[row + Block]);
    rows[row + Block] = gathered<blocksInTurn<P::kSize, Block, Block>>(upper, rows[row + Block]);
  }
  if constexpr (Block > 1) transpose<P, Block / 2>(rows);
}

}  // namespace isobar::engine::fft
