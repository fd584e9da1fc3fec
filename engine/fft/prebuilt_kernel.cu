// The kernel for short powers of two, which is built ahead of time.

#include <algorithm>

#include "engine/exec/block_stamp.h"
#include "engine/exec/cuda_check.h"
#include "engine/fft/gpu_code.h"
#include "engine/fft/prefetch.h"
#include "engine/fft/stockham.h"

namespace isobar::engine::fft {
namespace {

/// One element of padding in every sixteen keeps the strided writes of an exchange off each other's banks.
ISOBAR_HD constexpr int padded(int index) { return index + index / 16; }

/// Thread t holds elements t + i Length / Held, which is both what every stage needs and what a coalesced access
/// gives. Shared memory serves only to pass elements between stages.
template <int Length, int Span, class Real, int Held>
__device__ __forceinline__ void stagesFrom(Complex<Real> (&held)[Held], int thread, Complex<Real>* exchange,
                                           const Complex<Real>* twiddles) {
  constexpr int kThreads = Length / Held;
  constexpr int kRadix = radixAt(Length, Span);
  constexpr int kButterflies = Held / kRadix;
  constexpr bool kIsLast = Span * kRadix == Length;
  const StockhamStage<kRadix> stage{Span};

  if constexpr (Span > 1 && !kIsLast) __syncthreads();  // The last exchange has been read.
  ISOBAR_UNROLL for (int b = 0; b < kButterflies; ++b) {
    const int j = thread + b * kThreads;
    Complex<Real> values[kRadix];
    ISOBAR_UNROLL for (int r = 0; r < kRadix; ++r) values[r] = held[b + r * kButterflies];
    stage.butterfly(values, j, twiddles);
    ISOBAR_UNROLL for (int r = 0; r < kRadix; ++r) {
      (kIsLast ? held[b + r * kButterflies] : exchange[padded(stage.destination(j) + r * Span)]) = values[r];
    }
  }
  if constexpr (!kIsLast) {
    __syncthreads();
    ISOBAR_UNROLL for (int i = 0; i < Held; ++i) held[i] = exchange[padded(thread + i * kThreads)];
    stagesFrom<Length, Span * kRadix>(held, thread, exchange, twiddles);
  }
}

}  // namespace

static __constant__ BlockStamp* blockStamps;

template <class Real, int Length, bool Stamps>
__global__ void stockham(const __grid_constant__ StepView<Real> view) {
  const BlockStamper<Stamps> stamper(blockStamps);
  constexpr int kHeld = mainRadix(Length);
  constexpr unsigned kThreads = Length / kHeld;
  extern __shared__ __align__(16) unsigned char shared[];
  const int thread = threadIdx.x % kThreads;
  const int slot = threadIdx.x / kThreads;
  const std::int64_t transform = std::int64_t{blockIdx.x} * (blockDim.x / kThreads) + slot;
  // Spare threads of the last block repeat the last transform, so that all reach the barriers.
  const std::int64_t offset = (transform < view.lines ? transform : view.lines - 1) * Length + thread;

  Complex<Real> held[kHeld];
  ISOBAR_UNROLL for (int i = 0; i < kHeld; ++i) held[i] = view.input()[offset + i * kThreads];
  const unsigned blockBytes = blockDim.x * sizeof held;
  prefetchBlock(view.from, blockBytes, kPrefetchedBytes / blockBytes);
  stagesFrom<Length, 1>(held, thread, reinterpret_cast<Complex<Real>*>(shared) + slot * padded(Length), view.twiddles);
  if (transform >= view.lines) return;
  ISOBAR_UNROLL for (int i = 0; i < kHeld; ++i) view.output()[offset + i * kThreads] = held[i];
}

namespace {

template <class Real, bool Stamps, int Length = kLongestPrebuilt<Real>>
const void* kernelFor(int length) {
  if constexpr (Length > 1) {
    if (length < Length) return kernelFor<Real, Stamps, Length / 2>(length);
  }
  return reinterpret_cast<const void*>(stockham<Real, Length, Stamps>);
}

}  // namespace

template <class Real>
void describePrebuiltKernel(int length, KernelSpec& spec) {
  const int threadsPerItem = length / mainRadix(length);
  const std::size_t sharedPerItem = padded(length) * sizeof(Complex<Real>);
  spec.summary = "Whole transforms by Stockham's algorithm, with one trip through memory.";
  spec.itemName = "transforms";
  spec.sourceFile = "engine/fft/prebuilt_kernel.cu";
  spec.sourceSymbol = "stagesFrom";
  spec.code = [length](const BlockShape&) { return kernelFor<Real, false>(length); };
  spec.stampingCode = [length](const BlockShape&, BlockStamp* stamps) {
    checkCuda(cudaMemcpyToSymbol(blockStamps, &stamps, sizeof stamps), "preparing stamps");
    return kernelFor<Real, true>(length);
  };
  spec.defaultShape = {std::max(128, threadsPerItem), 1};
  spec.plan = [=, items = spec.items](const BlockShape& shape) -> LaunchPlan {
    if (shape.x % threadsPerItem != 0) {
      return {.refusal = "a block holds whole transforms of " + std::to_string(threadsPerItem) + " threads each"};
    }
    const int perBlock = shape.x / threadsPerItem;
    return {(items + perBlock - 1) / perBlock, perBlock * sharedPerItem};
  };
}

template void describePrebuiltKernel<float>(int, KernelSpec&);
template void describePrebuiltKernel<double>(int, KernelSpec&);

}  // namespace isobar::engine::fft
