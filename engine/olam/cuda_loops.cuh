#pragma once

// The GPU's loops around the formulas.
//
// A thread computes packs of consecutive levels, and consecutive threads take consecutive packs, so every access is
// coalesced. Each row of a block (its x threads) takes as many whole columns as fit, and y rows make the block.
// A row shorter than a column loops over it; x = 1 is the classic thread-per-column layout.

#include "engine/exec/cuda_helpers.h"
#include "engine/olam/kernels.h"
#include "engine/olam/warp_column.cuh"

namespace isobar::engine::olam {

template <class Real>
using ThreadPack = Pack<Real, kCudaPackBytes / sizeof(Real)>;

/// Each kernel is built in these ways, which give the same bits.
enum class Build {
  Looping,   ///< For any shape.
  Stamping,  ///< The same, noting where and when each block ran.
  Straight,  ///< For a row that holds a whole column. With no loop, it needs far fewer registers.
  Usual,     ///< The same, at kUsualStride.
};

template <Build B, class Real>
__device__ int strideIn(const StageView<Real>& stage) {
  return B == Build::Usual ? kUsualStride : stage.mesh.stride;
}

struct BlockLayout {
  unsigned threadsPerColumn;
  unsigned columnsPerRow;

  ISOBAR_HD BlockLayout(unsigned rowThreads, unsigned packsPerColumn)
      : threadsPerColumn(rowThreads < packsPerColumn ? rowThreads : packsPerColumn),
        columnsPerRow(rowThreads / threadsPerColumn) {}
};

template <class Real>
__device__ unsigned blockNumber(const StageView<Real>& stage) {
  return stage.isBackward ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
}

/// Whole columns in each warp of a block, whatever its shape.
ISOBAR_HD unsigned columnsInWarps(unsigned threads, unsigned packs) {
  return threads / 32 * (32 / packs) + threads % 32 / packs;
}

struct ThreadPlace {
  int column;  ///< Within the block.
  int item;
  int pack;  ///< The first that this thread computes.
  bool isActive;

  template <class Real>
  __device__ ThreadPlace(BlockLayout layout, const StageView<Real>& stage) {
    const unsigned inRow = threadIdx.x / layout.threadsPerColumn;
    column = threadIdx.y * layout.columnsPerRow + inRow;
    item = stage.firstItem + blockNumber(stage) * blockDim.y * layout.columnsPerRow + column;
    pack = threadIdx.x - inRow * layout.threadsPerColumn;
    isActive = inRow < layout.columnsPerRow && item < stage.items;
  }
};

template <class Real>
ISOBAR_HD int packsPerColumn(KernelId id, int stride) {
  return takesWholeColumn(id) ? 1 : stride / ThreadPack<Real>::kSize;
}

/// One pack of padding staggers the columns across the banks of shared memory.
template <class Real>
ISOBAR_HD int scratchPitch(int stride) {
  return kScratchRows * stride + ThreadPack<Real>::kSize;
}

template <KernelId Id, bool Full, Build B, class Real>
__device__ __forceinline__ void runPoints(const StageView<Real>& stage) {
  using P = ThreadPack<Real>;
  const int stride = strideIn<B>(stage);
  const int packs = packsPerColumn<Real>(Id, stride);
  const BlockLayout layout(blockDim.x, packs);
  const ThreadPlace place(layout, stage);
  awaitEarlierKernel();
  if (!place.isActive) return;
#pragma unroll 1
  for (int pack = place.pack; pack < packs; pack += layout.threadsPerColumn) {
    computePoint<Id, Full>(stage, Levels<P>{pack * P::kSize, stride}, place.item);
    if (B == Build::Straight || B == Build::Usual) break;
  }
}

/// The phases with a barrier of the whole block between them.
template <bool Full, bool IsShared, class Real>
__device__ __forceinline__ void solveInBlock(const StageView<Real>& stage) {
  using P = ThreadPack<Real>;
  extern __shared__ __align__(16) unsigned char shared[];
  const int stride = stage.mesh.stride;
  const int pitch = IsShared ? scratchPitch<Real>(stride) : kScratchRows * stride;
  const BlockLayout layout(blockDim.x, stride / P::kSize);
  const ThreadPlace place(layout, stage);
  const int columns = blockDim.y * layout.columnsPerRow;
  const int firstItem = place.item - place.column;
  Real* const rows =
      IsShared ? reinterpret_cast<Real*>(shared) : stage.scratch + static_cast<std::size_t>(firstItem) * pitch;
  const Levels<P> at{place.pack * P::kSize, stride};
  MemoryScratch<P> scratch{at, rows + place.column * pitch};

  ColumnPack<P, Full> pack;
  awaitEarlierKernel();
  if (place.isActive) pack.advanceExplicitly(stage, at, place.item, scratch);
  __syncthreads();
  if (place.isActive) pack.assemble(stage, at, place.item, scratch);
  __syncthreads();
  // The block's first threads take a column each, so that the serial solve occupies few warps.
  const int solver = threadIdx.y * blockDim.x + threadIdx.x;
  if (solver < columns && firstItem + solver < stage.items) solveColumns<1>(stage.mesh, rows + solver * pitch, pitch);
  __syncthreads();
  if (place.isActive) pack.transportVertically(stage, at, place.item, scratch);
  __syncthreads();
  if (place.isActive) pack.finish(stage, at, place.item, scratch);
}

/// The phases in the registers of a warp.
template <bool Full, Build B, class Real>
__device__ __forceinline__ void solveInWarp(const StageView<Real>& stage) {
  using P = ThreadPack<Real>;
  const int stride = strideIn<B>(stage);
  const unsigned packs = stride / P::kSize;
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
  const unsigned threads = blockDim.x * blockDim.y;
  const unsigned inWarp = thread % 32 / packs;
  const unsigned firstLane = thread - thread % 32;
  const int firstItem =
      stage.firstItem + blockNumber(stage) * columnsInWarps(threads, packs) + columnsInWarps(firstLane, packs);
  const int columns = min(static_cast<int>(min(threads - firstLane, 32U) / packs), stage.items - firstItem);
  awaitEarlierKernel();
  if (static_cast<int>(inWarp) >= columns) return;

  const int cell = firstItem + inWarp;
  const int number = thread % 32 - inWarp * packs;
  const Levels<P> at{number * P::kSize, stride};
  WarpScratch<P> scratch(~0U >> (32 - columns * packs), number, packs);
  ColumnPack<P, Full> pack;
  pack.advanceExplicitly(stage, at, cell, scratch);
  pack.assemble(stage, at, cell, scratch);
  scratch.solve();
  pack.transportVertically(stage, at, cell, scratch);
  pack.finish(stage, at, cell, scratch);
}

}  // namespace isobar::engine::olam
