// The GPU's launches around the formulas.
//
// A thread computes packs of consecutive levels, and consecutive threads take consecutive packs, so every access is
// coalesced. Each row of a block (its x threads) takes as many whole columns as fit, and y rows make the block.
// A row shorter than a column loops over it; x = 1 is the classic thread-per-column layout.

#include <algorithm>

#include "engine/exec/block_stamp.h"
#include "engine/exec/cuda_check.h"
#include "engine/olam/column.h"
#include "engine/olam/kernels.h"

namespace isobar::engine::olam {
namespace {

template <class Real>
using ThreadPack = Pack<Real, kCudaPackBytes / sizeof(Real)>;

struct BlockLayout {
  unsigned threadsPerColumn;
  unsigned columnsPerRow;

  ISOBAR_HD BlockLayout(unsigned rowThreads, unsigned packsPerColumn)
      : threadsPerColumn(rowThreads < packsPerColumn ? rowThreads : packsPerColumn),
        columnsPerRow(rowThreads / threadsPerColumn) {}
};

struct ThreadPlace {
  int column;  ///< Within the block.
  int item;
  int pack;  ///< The first that this thread computes.
  bool isActive;

  __device__ ThreadPlace(BlockLayout layout, int items) {
    const unsigned inRow = threadIdx.x / layout.threadsPerColumn;
    column = threadIdx.y * layout.columnsPerRow + inRow;
    item = blockIdx.x * blockDim.y * layout.columnsPerRow + column;
    pack = threadIdx.x - inRow * layout.threadsPerColumn;
    isActive = inRow < layout.columnsPerRow && item < items;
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

template <KernelId Id, bool Full, class Real>
__device__ __forceinline__ void runPoints(const StageView<Real>& stage) {
  using P = ThreadPack<Real>;
  const int packs = packsPerColumn<Real>(Id, stage.mesh.stride);
  const BlockLayout layout(blockDim.x, packs);
  const ThreadPlace place(layout, stage.items);
  if (!place.isActive) return;
#pragma unroll 1
  for (int pack = place.pack; pack < packs; pack += layout.threadsPerColumn) {
    computePoint<Id, Full>(stage, Levels<P>{pack * P::kSize, stage.mesh.stride}, place.item);
  }
}

}  // namespace

static __constant__ BlockStamp* blockStamps;

// Each kernel has its own name, so that other profilers show what Isobar does.
#define ISOBAR_POINT_KERNEL(name, id)                                   \
  template <class Real, bool Stamps, bool Full = false>                 \
  __global__ void name(const __grid_constant__ StageView<Real> stage) { \
    const BlockStamper<Stamps> stamper(blockStamps);                    \
    runPoints<id, Full>(stage);                                         \
  }
ISOBAR_POINT_KERNEL(divergence, kDivergence)
ISOBAR_POINT_KERNEL(vorticity, kVorticity)
ISOBAR_POINT_KERNEL(cellLaplacian, kCellLaplacian)
ISOBAR_POINT_KERNEL(cornerLaplacian, kCornerLaplacian)
ISOBAR_POINT_KERNEL(damping, kDamping)
ISOBAR_POINT_KERNEL(winds, kWinds)
ISOBAR_POINT_KERNEL(gradients, kGradients)
ISOBAR_POINT_KERNEL(edgeMomentum, kEdgeMomentum)
ISOBAR_POINT_KERNEL(forcing, kForcing)
ISOBAR_POINT_KERNEL(rainfall, kRainfall)
ISOBAR_POINT_KERNEL(microphysics, kMicrophysics)
ISOBAR_POINT_KERNEL(tracerProfile, kTracerProfile)
ISOBAR_POINT_KERNEL(tracerLimits, kTracerLimits)
ISOBAR_POINT_KERNEL(tracerUpdate, kTracerUpdate)
ISOBAR_POINT_KERNEL(fastColumns, kFastColumns)
ISOBAR_POINT_KERNEL(summary, kSummary)
ISOBAR_POINT_KERNEL(sampleField, kSample)

template <class Real, bool Stamps, bool Full, int Registers>
__global__ void __maxnreg__(Registers) columnSolve(const __grid_constant__ StageView<Real> stage) {
  const BlockStamper<Stamps> stamper(blockStamps);
  using P = ThreadPack<Real>;
  extern __shared__ __align__(16) unsigned char shared[];
  const int stride = stage.mesh.stride;
  const int pitch = scratchPitch<Real>(stride);
  const BlockLayout layout(blockDim.x, packsPerColumn<Real>(kColumnSolve, stride));
  const ThreadPlace place(layout, stage.items);
  const Levels<P> at{place.pack * P::kSize, stride};
  Real* const scratch = reinterpret_cast<Real*>(shared) + place.column * pitch;

  ColumnPack<P, Full> pack;
  if (place.isActive) pack.advanceExplicitly(stage, at, place.item, scratch);
  __syncthreads();
  if (place.isActive) pack.assemble(stage, at, place.item, scratch);
  __syncthreads();
  // The block's first threads take a column each, so that the serial solve occupies few warps.
  const int solver = threadIdx.y * blockDim.x + threadIdx.x;
  const int columns = blockDim.y * layout.columnsPerRow;
  if (solver < columns && static_cast<int>(blockIdx.x) * columns + solver < stage.items) {
    solveColumns<1>(stage.mesh, reinterpret_cast<Real*>(shared) + solver * pitch, pitch);
  }
  __syncthreads();
  if (place.isActive) pack.transportVertically(stage, at, place.item, scratch);
  __syncthreads();
  if (place.isActive) pack.finish(stage, at, place.item, scratch);
}

template <class Real, bool Stamps, bool Full>
static const void* functionFor(KernelId id, const BlockShape& shape) {
  const std::string cap = shape.valueOf({kMaxRegisters});
  void (*const functions[kKernelCount])(StageView<Real>) = {divergence<Real, Stamps>,
                                                            vorticity<Real, Stamps>,
                                                            cellLaplacian<Real, Stamps, Full>,
                                                            cornerLaplacian<Real, Stamps, Full>,
                                                            damping<Real, Stamps, Full>,
                                                            winds<Real, Stamps>,
                                                            gradients<Real, Stamps, Full>,
                                                            cap == "96"    ? columnSolve<Real, Stamps, Full, 96>
                                                            : cap == "168" ? columnSolve<Real, Stamps, Full, 168>
                                                                           : columnSolve<Real, Stamps, Full, 128>,
                                                            edgeMomentum<Real, Stamps, Full>,
                                                            forcing<Real, Stamps>,
                                                            rainfall<Real, Stamps>,
                                                            microphysics<Real, Stamps>,
                                                            tracerProfile<Real, Stamps>,
                                                            tracerLimits<Real, Stamps>,
                                                            tracerUpdate<Real, Stamps>,
                                                            fastColumns<Real, Stamps>,
                                                            summary<Real, false>,
                                                            sampleField<Real, false>};
  return reinterpret_cast<const void*>(functions[id]);
}

template <class Real>
void describeCudaKernel(KernelId id, bool full, int stride, KernelSpec& spec) {
  const int packs = packsPerColumn<Real>(id, stride);
  if (id == kColumnSolve) spec.axes.push_back({kMaxRegisters, {"96", "128", "168"}, "128"});
  spec.code = [id, full](const BlockShape& shape) {
    return (full ? functionFor<Real, false, true> : functionFor<Real, false, false>)(id, shape);
  };
  spec.stampingCode = [id, full](const BlockShape& shape, BlockStamp* stamps) {
    checkCuda(cudaMemcpyToSymbol(blockStamps, &stamps, sizeof stamps), "preparing stamps");
    return (full ? functionFor<Real, true, true> : functionFor<Real, true, false>)(id, shape);
  };
  spec.usesY = true;
  spec.defaultShape = {128, 1};
  spec.plan = [id, stride, packs, items = spec.items](const BlockShape& shape) -> LaunchPlan {
    const std::int64_t columns = shape.y * BlockLayout(shape.x, packs).columnsPerRow;
    const std::int64_t blocks = (items + columns - 1) / columns;
    if (id != kColumnSolve) return {blocks};
    if (shape.x < packs) return {.refusal = "a column needs " + std::to_string(packs) + " threads along x"};
    return {blocks, columns * scratchPitch<Real>(stride) * sizeof(Real)};
  };
}

template void describeCudaKernel<float>(KernelId, bool, int, KernelSpec&);
template void describeCudaKernel<double>(KernelId, bool, int, KernelSpec&);

}  // namespace isobar::engine::olam
