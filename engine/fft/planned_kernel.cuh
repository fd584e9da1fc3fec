#pragma once

// The kernel that NVRTC builds for each step of a plan. With the plan as its template arguments, every branch and
// division in BlockPass is settled by the compiler.

#include "engine/exec/block_stamp.h"
#include "engine/fft/block_pass.h"
#include "engine/fft/elementwise.h"

__constant__ isobar::engine::BlockStamp* fftBlockStamps;

namespace isobar::engine::fft {

template <int... Numbers>
struct BlockTeam {
  static constexpr StepPlan plan{Numbers...};

  template <class Work>
  __device__ __forceinline__ void share(unsigned count, const Work& work) const {
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) work(i);
  }
  __device__ __forceinline__ void wait() const { __syncthreads(); }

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

 private:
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
template <class Real, bool Stamps, int MostThreads, int Ordinal, int... Numbers>
__global__ void __launch_bounds__(MostThreads) planned(const __grid_constant__ StepView<Real> view) {
  const BlockStamper<Stamps> stamper(fftBlockStamps);
  constexpr StepPlan kPlan{Numbers...};
  if constexpr (kPlan.kind == kPass) {
    extern __shared__ __align__(16) unsigned char shared[];
    BlockTeam<Numbers...> team;
    const int lines = kPlan.linesInBlock(blockDim.x);
    const long long firstLine = static_cast<long long>(blockIdx.x) * lines;
    BlockPass<Real, decltype(team)>{view, team, reinterpret_cast<Complex<Real>*>(shared), firstLine, lines}.run();
  } else {
    const unsigned long long item = static_cast<unsigned long long>(blockIdx.x) * blockDim.x + threadIdx.x;
    const long long line = item / kPlan.itemsInLine();
    if (line < view.lines) computeItem<kPlan.kind>(kPlan, view, line, item % kPlan.itemsInLine());
  }
}

}  // namespace isobar::engine::fft
