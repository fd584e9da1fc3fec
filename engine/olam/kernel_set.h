#pragma once

#include "engine/exec/executor.h"
#include "engine/mesh/mesh.h"
#include "engine/olam/features.h"
#include "engine/olam/kernel_code.h"

namespace isobar::engine::olam {

/// How wide a pack of levels is on a device, and so how far a column is padded.
struct Packing {
  int packBytes = 0;
  int stride = 0;
};

/// `vectorBytes` limits a CPU's width; 0 lets the CPU and the number of levels decide.
Packing choosePacking(const Device& device, int levels, int realBytes, int vectorBytes = 0);

/// Adds the kernels that the features need to the executor, and returns them by KernelId; the others are null.
template <class Real>
std::array<const Kernel*, kKernelCount> addKernels(Executor& executor, MeshCounts owned, int levels, Packing packing,
                                                   Features features, Method method);

}  // namespace isobar::engine::olam
