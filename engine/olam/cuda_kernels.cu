// The GPU's kernels, and which build of each a launch takes.

#include <algorithm>

#include "engine/exec/block_stamp.h"
#include "engine/exec/cuda_check.h"
#include "engine/olam/cuda_loops.cuh"

namespace isobar::engine::olam {

static __constant__ BlockStamp* blockStamps;

/// With more, too few warps are resident to keep the memory busy; with fewer, these spill.
constexpr int registersFor(KernelId id, bool full, int realBytes) {
  if (id == kDivergence || id == kCellLaplacian || id == kCornerLaplacian) return full ? 48 : 32;
  if (id == kVorticity) return realBytes == 4 ? 40 : 56;
  if (id == kEdgeMomentum && !full) return 48;
  if (id == kSideFluxes || id == kTracerLimits || id == kTracerUpdate) return 128;
  if (id == kGradients) return full ? 88 : 72;
  if (id == kAssembly || id == kForcing || id == kMicrophysics || id == kTracerProfile) return 96;
  return id < kSummary ? 64 : 168;
}

// Each kernel has its own name, so that other profilers show what Isobar does.
#define ISOBAR_POINT_KERNEL(name, id)                               \
  template <class Real, Build B, bool Full = false>                 \
  __global__ void __maxnreg__(registersFor(id, Full, sizeof(Real))) \
      name(const __grid_constant__ StageView<Real> stage) {         \
    const BlockStamper<B == Build::Stamping> stamper(blockStamps);  \
    runPoints<id, Full, B>(stage);                                  \
  }
ISOBAR_POINT_KERNEL(divergence, kDivergence)
ISOBAR_POINT_KERNEL(vorticity, kVorticity)
ISOBAR_POINT_KERNEL(cellLaplacian, kCellLaplacian)
ISOBAR_POINT_KERNEL(cornerLaplacian, kCornerLaplacian)
ISOBAR_POINT_KERNEL(damping, kDamping)
ISOBAR_POINT_KERNEL(winds, kWinds)
ISOBAR_POINT_KERNEL(gradients, kGradients)
ISOBAR_POINT_KERNEL(sideFluxes, kSideFluxes)
ISOBAR_POINT_KERNEL(assembly, kAssembly)
ISOBAR_POINT_KERNEL(tridiagonal, kTridiagonal)
ISOBAR_POINT_KERNEL(topFluxes, kTopFluxes)
ISOBAR_POINT_KERNEL(cellUpdate, kCellUpdate)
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

template <class Real, Build B, bool Full, Solve Where, int Registers = 128>
__global__ void __maxnreg__(Registers) columnSolve(const __grid_constant__ StageView<Real> stage) {
  const BlockStamper<B == Build::Stamping> stamper(blockStamps);
  if constexpr (Where == Solve::InRegisters) {
    solveInWarp<Full, B>(stage);
  } else {
    solveInBlock<Full, Where == Solve::InSharedMemory>(stage);
  }
}

namespace {

template <class Real, Build B, bool Full>
const void* functionIn(KernelId id, Solve solve, const std::string& cap) {
  // Only what the default variant spends its time in is built in every way. The column solve has no loop.
  constexpr Build kGeneral = B == Build::Stamping ? B : Build::Looping;
  constexpr Build kAnyStride = B == Build::Stamping ? B : Build::Straight;
  constexpr Build kInWarp = B == Build::Usual ? B : kAnyStride;
  void (*const functions[kKernelCount])(StageView<Real>) = {
      divergence<Real, B>,
      vorticity<Real, B>,
      cellLaplacian<Real, B, Full>,
      cornerLaplacian<Real, B, Full>,
      damping<Real, B, Full>,
      winds<Real, B>,
      gradients<Real, B, Full>,
      sideFluxes<Real, kGeneral>,
      assembly<Real, kGeneral>,
      tridiagonal<Real, kAnyStride>,
      topFluxes<Real, kGeneral>,
      cellUpdate<Real, kGeneral>,
      solve == Solve::Fused            ? columnSolve<Real, kAnyStride, false, Solve::Fused>
      : solve == Solve::InSharedMemory ? columnSolve<Real, kAnyStride, Full, Solve::InSharedMemory>
      : cap == "96"                    ? columnSolve<Real, kAnyStride, Full, Solve::InRegisters, 96>
      : cap == "168"                   ? columnSolve<Real, kInWarp, Full, Solve::InRegisters, 168>
                                       : columnSolve<Real, kInWarp, Full, Solve::InRegisters>,
      edgeMomentum<Real, B, Full>,
      forcing<Real, B>,
      rainfall<Real, kAnyStride>,
      microphysics<Real, B>,
      tracerProfile<Real, B>,
      tracerLimits<Real, B>,
      tracerUpdate<Real, B>,
      fastColumns<Real, kAnyStride>,
      summary<Real, Build::Straight>,
      sampleField<Real, Build::Straight>};
  return reinterpret_cast<const void*>(functions[id]);
}

template <class Real, Build B>
const void* functionOf(KernelId id, bool full, Solve solve, const BlockShape& shape, const Axis& cap) {
  return (full ? functionIn<Real, B, true> : functionIn<Real, B, false>)(id, solve, shape.valueOf(cap));
}

}  // namespace

template <class Real>
void describeCudaKernel(KernelId id, bool full, int stride, Method method, double cellsPerMultiprocessor,
                        KernelSpec& spec) {
  const int packs = packsPerColumn<Real>(id, stride);
  // A column must fit in a warp, and leave few of its lanes idle.
  const bool suitsWarp = columnsInWarps(32, packs) * packs >= 22;
  const Solve solve = method.solve == Solve::InRegisters && !suitsWarp ? Solve::InSharedMemory : method.solve;
  // A mesh too small to fill the GPU is fastest with one block of cells on each multiprocessor, and registers to spare.
  const int warpsEach = static_cast<int>(cellsPerMultiprocessor * stride / ThreadPack<Real>::kSize / 32) + 1;
  const bool isSmall = warpsEach <= 8;
  const Axis cap{kMaxRegisters, {"96", "128", "168"}, isSmall ? "168" : "128"};
  if (id == kColumnSolve && solve == Solve::InRegisters) spec.axes.push_back(cap);
  spec.defaultShape =
      method.isThreadPerColumn ? BlockShape{1, 128} : BlockShape{isSmall ? 32 * std::max(warpsEach, 4) : 128, 1};

  spec.code = [=](const BlockShape& shape) {
    return shape.x < packs          ? functionOf<Real, Build::Looping>(id, full, solve, shape, cap)
           : stride == kUsualStride ? functionOf<Real, Build::Usual>(id, full, solve, shape, cap)
                                    : functionOf<Real, Build::Straight>(id, full, solve, shape, cap);
  };
  spec.stampingCode = [=](const BlockShape& shape, BlockStamp* stamps) {
    checkCuda(cudaMemcpyToSymbol(blockStamps, &stamps, sizeof stamps), "preparing stamps");
    return functionOf<Real, Build::Stamping>(id, full, solve, shape, cap);
  };
  spec.argumentBytes = sizeof(StageView<Real>);
  spec.usesY = true;
  spec.plan = [id, stride, packs, solve, items = spec.items](const BlockShape& shape) -> LaunchPlan {
    const bool isColumnSolve = id == kColumnSolve;
    if (isColumnSolve && shape.x < packs)
      return {.refusal = "a column needs " + std::to_string(packs) + " threads along x"};
    const std::int64_t columns = isColumnSolve && solve == Solve::InRegisters
                                     ? columnsInWarps(shape.threads(), packs)
                                     : shape.y * BlockLayout(shape.x, packs).columnsPerRow;
    const bool isShared = isColumnSolve && solve == Solve::InSharedMemory;
    return {(items + columns - 1) / columns, isShared ? columns * scratchPitch<Real>(stride) * sizeof(Real) : 0};
  };
}

template void describeCudaKernel<float>(KernelId, bool, int, Method, double, KernelSpec&);
template void describeCudaKernel<double>(KernelId, bool, int, Method, double, KernelSpec&);

}  // namespace isobar::engine::olam
