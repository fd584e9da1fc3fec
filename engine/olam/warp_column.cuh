#pragma once

// A column's scratch in the registers of consecutive lanes of one warp, and its tridiagonal solve across those lanes.

#include "engine/olam/column.h"

namespace isobar::engine::olam {

template <class P>
class WarpScratch {
 public:
  using Real = typename P::Real;

  /// `lanes` is the mask of the warp's lanes that take part, and this one holds `pack` of its column's `packs`.
  __device__ WarpScratch(unsigned lanes, int pack, int packs) : lanes_(lanes), pack_(pack), packs_(packs) {}

  __device__ void put(int row, const P& value) { rows_[row] = value; }
  __device__ P here(int row) const { return rows_[row]; }
  __device__ P above(int row) const { return P::template window<1>(rows_[row], fromAbove(rows_[row][0])); }
  __device__ P below(int row) const { return P::template window<kLast>(fromBelow(rows_[row][kLast]), rows_[row]); }

  /// Each lane eliminates all but the last of its unknowns. Parallel cyclic reduction finds those that are left, and
  /// the rest follow. The rows beyond the lid are already those of the identity.
  __device__ void solve() {
    static_assert(P::kSize > 1);
    // Row k becomes x[k] + lower[k] under + upper[k] x[k + 1] = value[k], where `under` is the last of the lane below.
    Row rows[P::kSize];
    ISOBAR_UNROLL for (int k = 0; k < P::kSize; ++k) {
      const Row before = k > 0 ? rows[k - 1] : Row{-1, 0, 0};
      const Real lower = rows_[kLower][k];
      const Real pivot = quotient<Real>(1, less(rows_[kDiagonal][k], lower, before.upper));
      rows[k] = {-lower * before.lower * pivot, rows_[kUpper][k] * pivot,
                 less(rows_[kSolution][k], lower, before.value) * pivot};
    }
    // In all but the last, `upper` comes to multiply this lane's last unknown.
    ISOBAR_UNROLL for (int k = kLast - 2; k >= 0; --k) {
      const Real upper = rows[k].upper;
      rows[k] = {less(rows[k].lower, upper, rows[k + 1].lower), -upper * rows[k + 1].upper,
                 less(rows[k].value, upper, rows[k + 1].value)};
    }
    Row last = rows[kLast].without({-1, 0, 0}, rowFromAbove(rows[0], 1));
#pragma unroll 1
    for (int distance = 1; distance < packs_; distance *= 2)
      last = last.without(rowFromBelow(last, distance), rowFromAbove(last, distance));

    const Real under = fromBelow(last.value);
    ISOBAR_UNROLL for (int k = 0; k < kLast; ++k) rows_[kSolution].lanes[k] =
        less(less(rows[k].value, rows[k].lower, under), rows[k].upper, last.value);
    rows_[kSolution].lanes[kLast] = last.value;
  }

 private:
  static constexpr int kLast = P::kSize - 1;

  /// a - b c, rounded once.
  __device__ static Real less(Real a, Real b, Real c) { return fma(-b, c, a); }

  /// An equation whose diagonal is 1.
  struct Row {
    Real lower, upper, value;

    /// The same, with its two neighbours' unknowns eliminated by their own equations.
    __device__ Row without(const Row& below, const Row& above) const {
      const Real pivot = quotient<Real>(1, less(less(Real(1), lower, below.upper), upper, above.lower));
      return {-lower * below.lower * pivot, -upper * above.upper * pivot,
              less(less(value, lower, below.value), upper, above.value) * pivot};
    }
  };

  // Each gives zero beyond the column's ends.
  __device__ Real fromAbove(Real value, int distance = 1) const {
    const Real other = __shfl_down_sync(lanes_, value, distance);
    return pack_ + distance < packs_ ? other : 0;
  }
  __device__ Real fromBelow(Real value, int distance = 1) const {
    const Real other = __shfl_up_sync(lanes_, value, distance);
    return pack_ >= distance ? other : 0;
  }
  __device__ Row rowFromAbove(const Row& row, int distance) const {
    return {fromAbove(row.lower, distance), fromAbove(row.upper, distance), fromAbove(row.value, distance)};
  }
  __device__ Row rowFromBelow(const Row& row, int distance) const {
    return {fromBelow(row.lower, distance), fromBelow(row.upper, distance), fromBelow(row.value, distance)};
  }

  P rows_[kScratchRows];
  unsigned lanes_;
  int pack_;
  int packs_;
};

}  // namespace isobar::engine::olam
