#pragma once

// A transform is a few steps, each one trip through memory. A pass transforms many lines, each wholly on chip; any
// other step works on single elements. docs/fft.md tells how they fit together.

#include "engine/fft/butterfly.h"

namespace isobar::engine::fft {

inline constexpr int kMostStages = 15;

/// The radices of one transform done in place, which leaves its frequencies in digit-reversed order.
struct Chain {
  int length = 1;
  int count = 0;
  int radices[kMostStages] = {};
  int spans[kMostStages] = {};  ///< How far apart the elements of a butterfly are.

  /// Where it leaves frequency k.
  ISOBAR_HD constexpr unsigned digitReversed(unsigned k) const {
    unsigned place = 0;
    ISOBAR_UNROLL for (int stage = 0; stage < kMostStages; ++stage) {
      if (stage >= count) break;
      place += (stage == count - 1 ? k : k % radices[stage]) * spans[stage];
      k /= radices[stage];
    }
    return place;
  }
};

/// In a chain of some length, result r of the butterfly at offset t of its span has the twiddle at this index, plus t.
ISOBAR_HD constexpr int twiddleIndex(int length, int radix, int span, int r) { return length + (r - 1 - radix) * span; }

enum StepKind : int {
  kPass,
  kMultiply,  ///< By a table, if there is one. The line is cut, or padded with zeros, to its new length.
  kRepack,
  kWiden,  ///< From real to complex.
  kRealPart,
  kMirror,  ///< From half of a real signal's spectrum to all of it.
  kPlainSum,
  kBitReversal,
  kRadix2Stage,
  kStockhamStage,
};

/// What a pass does along its inner chain, if that is a convolution.
enum Core : int { kNoCore, kFilter, kRader, kBluestein };

/// How a GPU's blocks go about a pass.
struct BlockPlan {
  int cluster = 1;  ///< So many blocks share a line that is too long for one. Each holds some of its heads.
  int lines = 1;
  int threads = 1;
  int readsInFirstStage = 0;  ///< A stage goes to main memory itself if its accesses would be coalesced.
  int writesInLastStage = 0;
  int heads = 1;          ///< The shorter transforms into which the first inner stages split a row.
  int headPad = 0;        ///< Spare elements after each.
  int rowsFirst = 0;      ///< A bit for each inner stage in which neighbouring threads take neighbouring rows.
  int prefetchAhead = 0;  ///< In blocks.
};

/// All ints, so that they can be a kernel's template arguments, and all worked out, so that the compiler has no loop
/// to see through.
struct StepPlan {
  int kind = kPass;
  int length = 1;      ///< Of a pass's transform, or of each line that another step writes.
  int fromLength = 1;  ///< Of each line as it is read,
  int toLength = 1;    ///< and as it is written.
  int across = 1;      ///< So many lines lie side by side in the input, element by element,
  int run = 1;         ///< and so many in the output.
  int width = 1;       ///< So many neighbours share their twiddles, as the columns of an image do.
  int isInverse = 0;
  int isReal = 0;  ///< The pass repacks its lines.
  int core = kNoCore;
  int columns = 1;  ///< On chip a line is `outer.length` rows of so many, with room in each for the inner chain.
  int rowPitch = 1;
  int room = 1;  ///< The elements that a line takes on chip, in each block of a cluster.
  int computesTwiddles = 0;
  BlockPlan block;
  Chain outer;
  Chain inner;

  ISOBAR_HD constexpr long long inputOf(unsigned long long line) const {
    return line / across * across * fromLength + line % across;
  }
  ISOBAR_HD constexpr long long outputOf(unsigned long long line) const {
    return line / run * run * toLength + line % run;
  }
  /// After an axis's first pass, element n of a line is first multiplied by root n turnOf(line).
  ISOBAR_HD constexpr bool isTurned() const { return run > width; }
  ISOBAR_HD constexpr int turnOf(unsigned long long line) const { return line % run / width; }
  /// Of the roots by which a pass turns or repacks.
  ISOBAR_HD constexpr unsigned rootPeriod() const { return isReal ? 2 * length : run / width * length; }

  /// An image's columns share the outer chain's twiddles. The rows of one line are its first stages, and do not.
  ISOBAR_HD constexpr int outerTwiddleColumns() const { return core == kNoCore ? 1 : columns; }

  ISOBAR_HD constexpr int headLength() const { return inner.length / block.heads; }
  /// Where a row keeps a column.
  ISOBAR_HD constexpr int placeOf(unsigned column) const { return column + column / headLength() * block.headPad; }
  /// Whether element n of a line starts at column n of its only row.
  ISOBAR_HD constexpr bool isInOrder() const { return outer.count == 0 && core != kRader; }

  /// Of a step that is not a pass.
  ISOBAR_HD constexpr int itemsInLine() const { return kind >= kRadix2Stage ? length / 2 : length * width; }
};

/// exp(-2 pi i k / period), as the product of entries of two short tables.
template <class Real>
struct Roots {
  static constexpr int kFine = 4096;

  const Complex<Real>* fine;
  const Complex<Real>* coarse;

  ISOBAR_HD Complex<Real> operator()(unsigned k) const {
    return coarse ? fine[k % kFine] * coarse[k / kFine] : fine[k];
  }
};

/// The argument of every kernel.
template <class Real>
struct StepView {
  const Real* from;
  Real* to;
  long long lines;
  Real scale;  ///< Of the results.
  int span;    ///< Of a step that is one stage.
  const Complex<Real>* twiddles;
  const Complex<Real>* outerTwiddles;
  const Complex<Real>* response;  ///< As [result][butterfly] of the last stage; or the table of kMultiply.
  const Complex<Real>* chirp;     ///< By column.
  const int* placesIn;            ///< These two are by the element's number in its line.
  const int* placesOut;
  Roots<Real> roots;
  /// On a CPU, roots(n turn) as [n][turn]: for every turn if `roots` is null, and otherwise for one vector's.
  const Complex<Real>* laneRoots;
  StepPlan plan;

  ISOBAR_HD const Complex<Real>* input() const { return reinterpret_cast<const Complex<Real>*>(from); }
  ISOBAR_HD Complex<Real>* output() const { return reinterpret_cast<Complex<Real>*>(to); }
};

/// Element k after repacking, where `at` gives those before, and h is the complex length. The inverse ignores the
/// imaginary parts that a real signal's spectrum cannot have.
template <class RootOf, class At>
ISOBAR_HD auto repackedAt(int k, int h, bool isInverse, const RootOf& roots, const At& at) {
  auto own = at(k == h ? 0 : k);
  auto mirror = at(k == 0 && !isInverse ? 0 : h - k);
  if (isInverse && k == 0) own.im = mirror.im = 0;
  return repacked(own, mirror, roots(k), isInverse);
}

template <int Value>
struct Constant {
  static constexpr int kValue = Value;
  ISOBAR_HD constexpr operator int() const { return Value; }
};

template <int... Values>
struct Choices {
  static constexpr int kAll[] = {Values...};

  /// Calls visit(Constant<value>()).
  template <class Visit>
  ISOBAR_HD static void with(int value, const Visit& visit) {
    static_cast<void>(((value == Values && (visit(Constant<Values>()), true)) || ...));
  }
};

using CpuRadices = Choices<2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 16>;
/// FP64 goes without the last two, which cost it too many registers.
using GpuRadices = Choices<2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
                           27, 28, 29, 31, 30, 32>;

}  // namespace isobar::engine::fft
