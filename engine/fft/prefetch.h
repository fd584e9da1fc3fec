#pragma once

// A block asks for a later block's lines, which are then in the L2 cache when that block starts.

namespace isobar::engine::fft {

/// How far ahead. On Hopper, much less arrives too late and much more is evicted before it is read.
inline constexpr int kPrefetchedBytes = 8500 << 10;

#ifdef __CUDACC__
/// Each block reads `bytes` of the input, in order. Call it once the block's own loads are under way.
__device__ __forceinline__ void prefetchBlock(const void* input, unsigned bytes, unsigned blocksAhead) {
#if __CUDA_ARCH__ >= 900
  constexpr unsigned kAlignment = 16;
  const unsigned long long later = blockIdx.x + blocksAhead;
  if (threadIdx.x > 0 || later + 1 >= gridDim.x || bytes < kAlignment) return;
  const unsigned long long first = reinterpret_cast<unsigned long long>(input) + later * bytes;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first - first % kAlignment),
               "r"(bytes - bytes % kAlignment));
#endif
}
#endif

}  // namespace isobar::engine::fft
