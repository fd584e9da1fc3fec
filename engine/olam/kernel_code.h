#pragma once

// Where the model finds each kernel's compiled code, on whichever back end it runs.

#include <array>

#include "engine/exec/kernel.h"
#include "engine/olam/method.h"

namespace isobar::engine::olam {

enum KernelId : int {
  kDivergence,
  kVorticity,
  kCellLaplacian,
  kCornerLaplacian,
  kDamping,
  kWinds,
  kGradients,
  kSideFluxes,
  kAssembly,
  kTridiagonal,
  kTopFluxes,
  kCellUpdate,
  kColumnSolve,
  kEdgeMomentum,
  kForcing,
  kRainfall,
  kMicrophysics,
  kTracerProfile,
  kTracerLimits,
  kTracerUpdate,
  kFastColumns,
  kSummary,
  kSample,
  kKernelCount
};

/// These five do the work of kColumnSolve, in the variants that have not fused them.
constexpr bool isPhase(int id) { return id >= kSideFluxes && id <= kCellUpdate; }

/// These are built twice: plain, for dry air over flat ground, and full, for everything else.
constexpr bool hasFullBuild(int id) {
  return id == kCellLaplacian || id == kCornerLaplacian || id == kDamping || id == kGradients || id == kColumnSolve
         || id == kEdgeMomentum;
}

/// That of 25 to 32 levels. Kernels have a build of their own for it, in which addresses cost no arithmetic.
inline constexpr int kUsualStride = 32;

/// Columns that a CPU thread takes through the phases of the column solve together.
inline constexpr int kCpuColumnGroup = 8;
/// The rows of memory that a column needs for its scratch and for what its packs keep.
inline constexpr int kColumnRows = 17;

/// Defined once for each width of vector register; the packs of levels are that wide.
template <class Real, int VectorBytes>
std::array<TileFunction, kKernelCount> cpuKernels(bool full, int stride);

/// The width of a GPU thread's pack of levels.
inline constexpr int kCudaPackBytes = 16;

/// Fills in the CUDA function, the default shape and the launch plan, given `spec.items`.
template <class Real>
void describeCudaKernel(KernelId id, bool full, int stride, Method method, double cellsPerMultiprocessor,
                        KernelSpec& spec);

}  // namespace isobar::engine::olam
