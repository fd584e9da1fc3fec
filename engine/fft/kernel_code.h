#pragma once

// Where the transform finds its compiled kernels, on whichever back end it runs.

#include "engine/exec/kernel.h"

namespace isobar::engine::fft {

/// The longest transform that is done in one launch: 32 KiB, which fits any supported GPU's shared memory.
template <class Real>
inline constexpr int kLongestOnChip = 32768 / (2 * sizeof(Real));

/// Does whole transforms, one in each lane of a vector, and needs scratch for two copies of them.
template <class Real, int VectorBytes>
TileFunction cpuWholeTransforms();

/// Fills in the CUDA function, the default shape and the launch plan, given `spec.items`.
template <class Real>
void describeCudaKernel(int length, KernelSpec& spec);

}  // namespace isobar::engine::fft
