#pragma once

// Moving lines between memory and a CPU's scratch, where each has a lane to itself.

#include "engine/fft/lanes.h"

namespace isobar::engine::fft {

struct Lines {
  int length;
  int sideBySide;  ///< In memory, element by element. If it is 1, they lie one after another.
  int count;       ///< A whole vector's, or fewer.

  ISOBAR_HD std::ptrdiff_t reals() const { return 2 * length; }
  ISOBAR_HD std::ptrdiff_t stride() const { return 2 * sideBySide; }
  ISOBAR_HD std::ptrdiff_t laneStride() const { return sideBySide > 1 ? 2 : reals(); }

  /// Whether they can be moved by whole vectors.
  template <class P>
  ISOBAR_HD bool fillVectors() const {
    return count == P::kSize && (sideBySide > 1 || reals() >= P::kSize);
  }

  /// The hardware does not foresee columns. Of a short transform the next is asked for, and otherwise the next lines.
  template <class P>
  ISOBAR_HD std::ptrdiff_t lookAhead() const {
    return sideBySide * reals() * sizeof(typename P::Real) <= 65536 ? sideBySide * reals() : 4 * P::kSize;
  }
};

/// Visits the first number of each square that covers some rows, and asks for as much of the rows after them. The last
/// square may overlap the one before.
template <class P, class Visit>
ISOBAR_HD void forEachSquare(const typename P::Real* rows, std::ptrdiff_t reals, const Visit& visit) {
  constexpr int kLanes = P::kSize;
  for (int first = 0; first < reals; first += kLanes) {
    ISOBAR_UNROLL for (int i = 0; i < kLanes * kLanes; i += 64 / sizeof *rows) {
      __builtin_prefetch(rows + kLanes * (reals + first) + i, 0, 2);
    }
    visit(first + kLanes <= reals ? first : reals - kLanes);
  }
}

/// `turned(z, n)` is applied to lines that lie side by side.
template <class P, class Turned>
[[gnu::flatten, gnu::noinline]] void loadLines(const typename P::Real* from, const Lines lines, Complex<P>* line,
                                               bool swaps, const Turned turned) {
  constexpr int kLanes = P::kSize;
  if (lines.sideBySide == 1 && lines.fillVectors<P>()) {
    P* even = reinterpret_cast<P*>(line) + swaps;
    P* odd = reinterpret_cast<P*>(line) + !swaps;
    return forEachSquare<P>(from, lines.reals(), [&](std::ptrdiff_t first) {
      P rows[kLanes];
      ISOBAR_UNROLL for (int i = 0; i < kLanes; ++i) rows[laneOf<P>(i)] =
          loadAnywhere<P>(from + i * lines.reals() + first);
      transpose(rows);
      ISOBAR_UNROLL for (int i = 0; i < kLanes; i += 2) even[first + i] = rows[i], odd[first + i] = rows[i + 1];
    });
  }
  const auto put = [&](int n, const Complex<P>& loaded) {
    const Complex<P> z = swaps ? turned(loaded.swapped(), n) : turned(loaded, n);
    line[n].re = z.re, line[n].im = z.im;  // The compiler would copy a whole struct 16 bytes at a time.
  };
  for (int n = 0; lines.fillVectors<P>() && n < lines.length; ++n, from += lines.stride()) {
    __builtin_prefetch(from + lines.lookAhead<P>(), 0, 2);
    put(n, loadAcross<P>(from));
  }
  for (int n = 0; !lines.fillVectors<P>() && n < lines.length; ++n, from += lines.stride()) {
    typename P::Real spare[2 * kLanes] = {};
    for (int i = 0; i < lines.count; ++i) std::memcpy(spare + 2 * i, from + i * lines.laneStride(), 2 * sizeof *from);
    put(n, loadAcross<P>(spare));
  }
}

/// `at(k)` gives element k of the lines.
template <class P, class At>
[[gnu::flatten, gnu::noinline]] void storeLines(typename P::Real* to, const Lines lines, const At at) {
  constexpr int kLanes = P::kSize;
  if (!lines.fillVectors<P>()) {
    for (int k = 0; k < lines.length; ++k, to += lines.stride()) {
      typename P::Real spare[2 * kLanes];
      storeAcross(at(k), spare);
      for (int i = 0; i < lines.count; ++i) std::memcpy(to + i * lines.laneStride(), spare + 2 * i, 2 * sizeof *to);
    }
  } else if (lines.sideBySide > 1) {
    for (int k = 0; k < lines.length; ++k, to += lines.stride()) {
      __builtin_prefetch(to + lines.lookAhead<P>(), 1, 2);
      storeAcross(at(k), to);
    }
  } else {
    forEachSquare<P>(to, lines.reals(), [&](std::ptrdiff_t first) {
      P rows[kLanes];
      ISOBAR_UNROLL for (int i = 0; i < kLanes; i += 2) {
        const Complex<P> z = at((first + i) / 2);
        rows[i] = z.re, rows[i + 1] = z.im;
      }
      transpose(rows);
      ISOBAR_UNROLL for (int i = 0; i < kLanes; ++i) storeAnywhere(rows[laneOf<P>(i)], to + i * lines.reals() + first);
    });
  }
}

}  // namespace isobar::engine::fft
