// The CPU's loops around the formulas. This file is compiled once for each width of vector register.

#include "engine/olam/kernels.h"

namespace isobar::engine::olam {
namespace {

template <class Real>
using Vector = Pack<Real, ISOBAR_VECTOR_BYTES / sizeof(Real)>;

/// Asks for a later cell's `Columns`. Neighbours run ahead of what the hardware would fetch.
template <int Columns, class P>
ISOBAR_HD void fetchAhead(const typename P::Real* field, Levels<P> at, int cell, int cells) {
  const Index ahead = std::min(cell + 48, cells - 1);
  for (int column = 0; column < Columns; ++column)
    __builtin_prefetch(field + at.offset(ahead * Columns + column), 0, 2);
}

/// `Stride` is 0 for any.
template <class Real, KernelId Id, bool Full, int Stride>
void pointTile(const void* arguments, std::int64_t begin, std::int64_t end, void*) {
  using P = Vector<Real>;
  const StageView<Real> stage = *static_cast<const StageView<Real>*>(arguments);
  const int stride = Stride > 0 ? Stride : stage.mesh.stride;
  for (auto item = static_cast<int>(stage.firstItem + begin); item < stage.firstItem + end; ++item) {
    for (int first = 0; first < (takesWholeColumn(Id) ? 1 : stride); first += P::kSize) {
      const Levels<P> at{first, stride};
      if constexpr (Id == kGradients) fetchAhead<kCarriedColumns>(stage.carried, at, item, stage.items);
      if (Id == kEdgeMomentum && item % 3 == 0) fetchAhead<kForceColumns>(stage.forces, at, item / 3, stage.items / 3);
      computePoint<Id, Full>(stage, at, item);
    }
  }
}

template <class Real, bool Full, int Stride>
[[gnu::flatten]] void columnTile(const void* arguments, std::int64_t begin, std::int64_t end, void* memory) {
  using P = Vector<Real>;
  static_assert(kScratchRows + sizeof(ColumnPack<P, Full>) / sizeof(P) <= kColumnRows);
  const StageView<Real> stage = *static_cast<const StageView<Real>*>(arguments);
  const int stride = Stride > 0 ? Stride : stage.mesh.stride;
  const int pitch = kScratchRows * stride;
  Real* const scratch = static_cast<Real*>(memory);
  auto* const packs = reinterpret_cast<ColumnPack<P, Full>*>(scratch + kCpuColumnGroup * pitch);

  end += stage.firstItem;
  for (auto group = static_cast<int>(stage.firstItem + begin); group < end; group += kCpuColumnGroup) {
    const auto phase = [&](auto work) {
      ColumnPack<P, Full>* pack = packs;
      for (int column = 0; column < kCpuColumnGroup && group + column < end; ++column) {
        for (int first = 0; first < stride; first += P::kSize) {
          MemoryScratch<P> own{{first, stride}, scratch + column * pitch};
          work(*pack++, stage, own.at, group + column, own);
        }
      }
    };
    phase([](auto& pack, const auto& view, auto at, int cell, auto& own) {
      fetchAhead<kCarriedColumns>(view.carried, at, cell, view.items);
      pack.advanceExplicitly(view, at, cell, own);
    });
    phase([](auto& pack, auto&&... place) { pack.assemble(place...); });
    if (group + kCpuColumnGroup <= end) {
      solveColumns<kCpuColumnGroup>(stage.mesh, scratch, pitch);
    } else {
      for (int column = 0; group + column < end; ++column) solveColumns<1>(stage.mesh, scratch + column * pitch, pitch);
    }
    phase([](auto& pack, auto&&... place) { pack.transportVertically(place...); });
    phase([](auto& pack, auto&&... place) { pack.finish(place...); });
  }
}

template <class Real, KernelId Id, bool Full, int Stride>
constexpr TileFunction tileOf() {
  if constexpr (takesWholeColumn(Id)) {
    return pointTile<Real, Id, Full, 0>;
  } else if constexpr (Id == kColumnSolve) {
    return columnTile<Real, Full, Stride>;
  } else {
    return pointTile<Real, Id, Full, Stride>;
  }
}

template <class Real, int Stride, int... Id>
std::array<TileFunction, kKernelCount> tilesOf(bool full, std::integer_sequence<int, Id...>) {
  return {(full ? tileOf<Real, static_cast<KernelId>(Id), hasFullBuild(Id), Stride>()
                : tileOf<Real, static_cast<KernelId>(Id), false, Stride>())...};
}

}  // namespace

template <class Real, int VectorBytes>
std::array<TileFunction, kKernelCount> cpuKernels(bool full, int stride) {
  constexpr std::make_integer_sequence<int, kKernelCount> kIds;
  return stride == kUsualStride ? tilesOf<Real, kUsualStride>(full, kIds) : tilesOf<Real, 0>(full, kIds);
}

template std::array<TileFunction, kKernelCount> cpuKernels<float, ISOBAR_VECTOR_BYTES>(bool, int);
template std::array<TileFunction, kKernelCount> cpuKernels<double, ISOBAR_VECTOR_BYTES>(bool, int);

}  // namespace isobar::engine::olam
