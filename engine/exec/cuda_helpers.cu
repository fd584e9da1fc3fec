#include <algorithm>

#include "engine/exec/cuda_helpers.h"

namespace isobar::engine {
namespace {

__global__ void compareArrays(const Comparison comparison, unsigned long long* firstDifference) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t word = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; word < comparison.words();
       word += threads) {
    const unsigned long long difference = comparison.differenceIn(word);
    if (difference == Comparison::kSame) continue;
    atomicMin(firstDifference, difference);
    return;
  }
}

__global__ void delay(unsigned nanoseconds) {
  for (unsigned waited = 0; waited < nanoseconds; waited += 1000) __nanosleep(1000);
}

constexpr int kChains = 16;
constexpr int kRounds = 2048;

template <class Real>
__global__ void multiplyAdd(Real scale, Real* sink) {
  Real chains[kChains];
  ISOBAR_UNROLL for (int i = 0; i < kChains; ++i) chains[i] = threadIdx.x + i;
#pragma unroll 16
  for (int round = 0; round < kRounds; ++round) {
    ISOBAR_UNROLL for (int i = 0; i < kChains; ++i) chains[i] = chains[i] * scale + Real(1);
  }
  Real sum = 0;
  ISOBAR_UNROLL for (int i = 0; i < kChains; ++i) sum += chains[i];
  if (sum < 0) *sink = sum;  // It never is, but the compiler cannot know.
}

}  // namespace

void launchComparison(const Comparison& comparison, unsigned long long* firstDifference) {
  compareArrays<<<std::min<std::size_t>(comparison.words() / 256 + 1, 8192), 256>>>(comparison, firstDifference);
}

void launchDelay(unsigned nanoseconds) { delay<<<1, 1>>>(std::min(nanoseconds, 1'000'000U)); }

double launchArithmetic(Elements precision, int multiprocessors, void* sink) {
  constexpr int kThreads = 256;
  const int blocks = 24 * multiprocessors;
  if (precision == Elements::Float64) {
    multiplyAdd<<<blocks, kThreads>>>(0.5, static_cast<double*>(sink));
  } else {
    multiplyAdd<<<blocks, kThreads>>>(0.5F, static_cast<float*>(sink));
  }
  return 2.0 * kChains * kRounds * kThreads * blocks;
}

}  // namespace isobar::engine
