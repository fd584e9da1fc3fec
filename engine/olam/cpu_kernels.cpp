// The CPU's loops around the formulas. This file is compiled once for each width of vector register.

#include "engine/olam/column.h"
#include "engine/olam/kernels.h"

namespace isobar::engine::olam {
namespace {

template <class Real>
using Vector = Pack<Real, ISOBAR_VECTOR_BYTES / sizeof(Real)>;

template <class Real, KernelId Id, bool Full>
void pointTile(const void* arguments, std::int64_t begin, std::int64_t end, void*) {
  using P = Vector<Real>;
  const StageView<Real> stage = *static_cast<const StageView<Real>*>(arguments);
  const int stride = stage.mesh.stride;
  for (auto item = static_cast<int>(begin); item < end; ++item) {
    for (int first = 0; first < (takesWholeColumn(Id) ? 1 : stride); first += P::kSize) {
      computePoint<Id, Full>(stage, Levels<P>{first, stride}, item);
    }
  }
}

template <class Real, bool Full>
void columnTile(const void* arguments, std::int64_t begin, std::int64_t end, void* memory) {
  using P = Vector<Real>;
  static_assert(kScratchRows + sizeof(ColumnPack<P, Full>) / sizeof(P) <= kCpuScratchRows);
  const StageView<Real> stage = *static_cast<const StageView<Real>*>(arguments);
  const int stride = stage.mesh.stride;
  const int pitch = kScratchRows * stride;
  Real* const scratch = static_cast<Real*>(memory);
  auto* const packs = reinterpret_cast<ColumnPack<P, Full>*>(scratch + kCpuColumnGroup * pitch);

  for (auto group = static_cast<int>(begin); group < end; group += kCpuColumnGroup) {
    const auto phase = [&](auto work) {
      ColumnPack<P, Full>* pack = packs;
      for (int column = 0; column < kCpuColumnGroup && group + column < end; ++column) {
        for (int first = 0; first < stride; first += P::kSize) {
          work(*pack++, stage, Levels<P>{first, stride}, group + column, scratch + column * pitch);
        }
      }
    };
    phase([](auto& pack, const auto&... place) { pack.advanceExplicitly(place...); });
    phase([](auto& pack, const auto&... place) { pack.assemble(place...); });
    if (group + kCpuColumnGroup <= end) {
      solveColumns<kCpuColumnGroup>(stage.mesh, scratch, pitch);
    } else {
      for (int column = 0; group + column < end; ++column) solveColumns<1>(stage.mesh, scratch + column * pitch, pitch);
    }
    phase([](auto& pack, const auto&... place) { pack.transportVertically(place...); });
    phase([](auto& pack, const auto&... place) { pack.finish(place...); });
  }
}

template <class Real, KernelId Id, bool Full>
constexpr TileFunction tileOf() {
  if constexpr (Id == kColumnSolve) {
    return columnTile<Real, Full>;
  } else {
    return pointTile<Real, Id, Full>;
  }
}

}  // namespace

template <class Real, int VectorBytes>
std::array<TileFunction, kKernelCount> cpuKernels(bool full) {
  return [full]<int... Id>(std::integer_sequence<int, Id...>) {
    return std::array{(full ? tileOf<Real, static_cast<KernelId>(Id), hasFullBuild(Id)>()
                            : tileOf<Real, static_cast<KernelId>(Id), false>())...};
  }
  (std::make_integer_sequence<int, kKernelCount>());
}

template std::array<TileFunction, kKernelCount> cpuKernels<float, ISOBAR_VECTOR_BYTES>(bool);
template std::array<TileFunction, kKernelCount> cpuKernels<double, ISOBAR_VECTOR_BYTES>(bool);

}  // namespace isobar::engine::olam
