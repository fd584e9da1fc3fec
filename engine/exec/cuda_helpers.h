#pragma once

// The CUDA executor's own small kernels. Each function queues one on the default stream.

#include "engine/exec/elements.h"

namespace isobar::engine {

/// Lowers `*firstDifference` to the offset of the first difference, if there is one.
void launchComparison(const Comparison& comparison, unsigned long long* firstDifference);

/// Keeps the queue busy for a time, at most a millisecond, so that the launches behind it run back to back.
void launchDelay(unsigned nanoseconds);

/// Nothing but independent multiply-adds. Returns the floating-point operations that it will do.
double launchArithmetic(Elements precision, int multiprocessors, void* sink);

#ifdef __CUDACC__
/// In a graph, a kernel's blocks may start before the kernel before it has finished. This waits until it has.
__device__ inline void awaitEarlierKernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}
#endif

}  // namespace isobar::engine
