#pragma once

// Where the model finds each kernel's compiled code, on whichever back end it runs.

#include <array>

#include "engine/exec/kernel.h"

namespace isobar::engine::olam {

enum KernelId : int {
  kDivergence,
  kVorticity,
  kCellLaplacian,
  kCornerLaplacian,
  kDamping,
  kWinds,
  kGradients,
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

/// These are built twice: plain, for dry air over flat ground, and full, for everything else.
constexpr bool hasFullBuild(int id) {
  return id == kCellLaplacian || id == kCornerLaplacian || id == kDamping || id == kGradients || id == kColumnSolve
         || id == kEdgeMomentum;
}

/// Columns that a CPU thread takes through the phases of the column solve together.
inline constexpr int kCpuColumnGroup = 8;
/// A bound on the rows of scratch memory that each of them needs.
inline constexpr int kCpuScratchRows = 18;

/// Defined once for each width of vector register; the packs of levels are that wide.
template <class Real, int VectorBytes>
std::array<TileFunction, kKernelCount> cpuKernels(bool full);

/// The width of a GPU thread's pack of levels.
inline constexpr int kCudaPackBytes = 16;

/// Fills in the CUDA function, the default shape and the launch plan, given `spec.items`.
template <class Real>
void describeCudaKernel(KernelId id, bool full, int stride, KernelSpec& spec);

}  // namespace isobar::engine::olam
