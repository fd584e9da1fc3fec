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

/// By KernelId; null for those that the features do not need.
struct KernelSet {
  std::array<const Kernel*, kKernelCount> main{};
  /// On several ranks, a kernel whose results the others need does its rim first, and `main` only the interior.
  std::array<const Kernel*, kKernelCount> rims{};
};

/// Adds them to the executor. `interior` is `owned` on one rank.
template <class Real>
KernelSet addKernels(Executor& executor, MeshCounts owned, MeshCounts interior, int levels, Packing packing,
                     Features features, Method method);

}  // namespace isobar::engine::olam
