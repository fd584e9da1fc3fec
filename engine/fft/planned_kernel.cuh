#pragma once

// The kernel that NVRTC builds for each step of a plan. With the plan as its template arguments, every branch and
// division in BlockPass is settled by the compiler.

#include "engine/exec/block_stamp.h"
#include "engine/fft/block_pass.h"
#include "engine/fft/elementwise.h"
#include "engine/fft/prefetch.h"

__constant__ isobar::engine::BlockStamp* fftBlockStamps;

namespace isobar::engine::fft {

template <class Real, int... Numbers>
struct BlockTeam {
  static constexpr StepPlan plan{Numbers...};

  Complex<Real>* shared;
  unsigned rank = blockIdx.x % plan.block.cluster;

  template <int Together, class Work>
  __device__ __forceinline__ void share(unsigned count, const Work& work) const {
    constexpr unsigned kThreads = plan.block.threads;
    // Read afresh, or the compiler keeps a stage's twiddles for its way back, and spills them.
    unsigned thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    __builtin_assume(thread < kThreads);
#pragma unroll Together
    for (unsigned first = 0; first < count; first += kThreads) {
      const unsigned i = first + thread;
      if constexpr (Together > 1) {
        work(count % kThreads == 0 ? i : min(i, count - 1));
      } else if (count % kThreads == 0 || i < count) {
        work(i);
      }
    }
  }

  __device__ __forceinline__ void wait() const { __syncthreads(); }
  __device__ __forceinline__ void waitForCluster() const {
    if constexpr (plan.block.cluster > 1) asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  }
  __device__ __forceinline__ Complex<Real>* sharedOf(unsigned other) const {
    Complex<Real>* mapped = shared;
    if constexpr (plan.block.cluster > 1) asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(shared), "r"(other));
    return mapped;
  }

  __device__ __forceinline__ void prefetch(const Complex<Real>* input) const {
    if constexpr (plan.block.prefetchAhead > 0)
      prefetchBlock(input, plan.block.lines * plan.fromLength * sizeof *input, plan.block.prefetchAhead);
  }

  __device__ __forceinline__ static int lookUp(const int* at) { return __ldg(at); }
  __device__ __forceinline__ static Complex<float> lookUp(const Complex<float>* at) {
    const float2 z = __ldg(reinterpret_cast<const float2*>(at));
    return {z.x, z.y};
  }
  __device__ __forceinline__ static Complex<double> lookUp(const Complex<double>* at) {
    const double2 z = __ldg(reinterpret_cast<const double2*>(at));
    return {z.x, z.y};
  }

  template <class Visit>
  __device__ __forceinline__ void outer(const Visit& visit) const {
    along<true, false>(visit);
  }
  template <class Visit>
  __device__ __forceinline__ void inner(const Visit& visit) const {
    along<false, false>(visit);
  }
  template <class Visit>
  __device__ __forceinline__ void innerBack(const Visit& visit) const {
    if constexpr (plan.core != kNoCore) along<false, true>(visit);
  }

  template <bool IsOuter, bool IsBack, int Done = 0, class Visit>
  __device__ __forceinline__ void along(const Visit& visit) const {
    constexpr Chain kChain = IsOuter ? plan.outer : plan.inner;
    if constexpr (Done < kChain.count) {
      constexpr int kStage = IsBack ? kChain.count - 1 - Done : Done;
      visit(Constant<kStage>(), Constant<kChain.radices[kStage]>());
      along<IsOuter, IsBack, Done + 1>(visit);
    }
  }
};

/// `Ordinal` gives each step of a plan a symbol of its own, by which a trace knows it.
template <class Real, bool Stamps, int Ordinal, int... Numbers>
__global__ void ISOBAR_FFT_BOUNDS planned(const __grid_constant__ StepView<Real> view) {
  const BlockStamper<Stamps> stamper(fftBlockStamps);
  constexpr StepPlan kPlan{Numbers...};
  if constexpr (kPlan.kind == kPass) {
    extern __shared__ __align__(16) unsigned char shared[];
    BlockTeam<Real, Numbers...> team{reinterpret_cast<Complex<Real>*>(shared)};
    const long long firstLine = static_cast<long long>(blockIdx.x / kPlan.block.cluster) * kPlan.block.lines;
    BlockPass<Real, decltype(team)>{view, team, team.shared, firstLine}.run();
  } else {
    const unsigned long long item = static_cast<unsigned long long>(blockIdx.x) * blockDim.x + threadIdx.x;
    const long long line = item / kPlan.itemsInLine();
    if (line < view.lines) computeItem<kPlan.kind>(kPlan, view, line, item % kPlan.itemsInLine());
  }
}

}  // namespace isobar::engine::fft
