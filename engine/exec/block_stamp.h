#pragma once

// Stamps when and where each block of an instrumented launch ran. NVRTC compiles this file too, so it includes nothing.

namespace isobar::engine {

/// Zeroed before the launch. Times are the GPU's own nanoseconds.
struct BlockStamp {
  unsigned long long invertedStart;  ///< Inverted, so that the earliest is the largest and zero means none.
  unsigned long long end;
  unsigned multiprocessor;
};

#ifdef __CUDACC__
/// Declare one first thing in a kernel. It does nothing unless IsOn.
template <bool IsOn>
class BlockStamper {
 public:
  __device__ explicit BlockStamper(BlockStamp* const& stamps) : stamps_(stamps) {
    if constexpr (IsOn) {
      if (threadIdx.x + threadIdx.y + threadIdx.z != 0) return;
      atomicMax(&own().invertedStart, ~now());
      asm volatile("mov.u32 %0, %%smid;" : "=r"(own().multiprocessor));
    }
  }

  /// A block ends with its last warp, so one thread of each group that leaves together stamps the end.
  __device__ ~BlockStamper() {
    if constexpr (IsOn) {
      unsigned lane;
      asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
      if (lane + 1 == __ffs(__activemask())) atomicMax(&own().end, now());
    }
  }

 private:
  __device__ BlockStamp& own() const {
    return stamps_[(static_cast<unsigned long long>(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x];
  }
  __device__ static unsigned long long now() {
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
    return time;
  }

  BlockStamp* const& stamps_;
};
#endif

}  // namespace isobar::engine
