#include "engine/fft/transform.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "engine/fft/kernel_code.h"

namespace isobar::engine::fft {
namespace {

template <class Real>
std::vector<Complex<Real>> twiddlesFor(int length) {
  using Wide = std::conditional_t<sizeof(Real) == 4, double, long double>;
  std::vector<Complex<Real>> twiddles(length);
  for (std::int64_t span = 1; span < length; span *= mainRadix(length)) {
    const int radix = radixAt(length, static_cast<int>(span));
    const Stage<1> layout{static_cast<int>(span)};
#pragma omp parallel for if (span > 1024)
    for (int j = 0; j < layout.span; ++j) {
      for (int r = 1; r < radix; ++r) {
        const auto turn = std::polar<Wide>(1, -2 * std::numbers::pi_v<Wide> * r * j / (span * radix));
        twiddles[layout.twiddleIndex(r, j)] = {static_cast<Real>(turn.real()), static_cast<Real>(turn.imag())};
      }
    }
  }
  return twiddles;
}

template <class Real>
void passTile(const void* arguments, std::int64_t begin, std::int64_t end, void*) {
  for (std::int64_t item = begin; item < end; ++item)
    passItem(*static_cast<const TransformView<Real>*>(arguments), item);
}

template <class Real>
KernelSpec describeKernel(bool isGpu, int length, std::int64_t batch, int launches) {
  const double points = static_cast<double>(length) * static_cast<double>(batch);
  KernelSpec spec{.bytes = 2 * points * sizeof(Complex<Real>), .flops = 5 * points * std::log2(length) / launches};
  spec.sourceFile = isGpu ? "engine/fft/cuda_kernels.cu" : "engine/fft/butterfly.h";
  spec.sourceSymbol = isGpu ? "stagesFrom" : "butterfly";
  if (length <= kLongestOnChip<Real>) {
    const int vectorBytes = cpuVectorBytes();
    spec.name = "stockham";
    spec.summary = "Whole transforms by Stockham's algorithm, with one trip through memory.";
    spec.itemName = "transforms";
    spec.items = batch;
    spec.defaultShape = {std::max(16, 16384 / length), 1};
    spec.tile = forVectorWidth(vectorBytes, [](auto bytes) { return cpuWholeTransforms<Real, bytes>(); });
    spec.scratchBytes = 4 * length * vectorBytes;
  } else {
    spec.name = "stockhamPass";
    spec.summary = "One stage of Stockham's algorithm, from memory to memory, for transforms too long to stay on chip.";
    spec.itemName = "groups of 16 points";
    spec.items = batch * (length / kLargestRadix);
    spec.defaultShape = {1024, 1};
    spec.tile = passTile<Real>;
  }
#if ISOBAR_HAS_CUDA
  if (isGpu) describeCudaKernel<Real>(length, spec);
#endif
  return spec;
}

}  // namespace

template <class Real>
Transform<Real>::Transform(Executor& executor, int length, std::int64_t batch)
    : executor_(executor), length_(length), batch_(batch), twiddles_(executor.upload(twiddlesFor<Real>(length))) {
  if (length > kLongestOnChip<Real>) {
    for (std::int64_t span = kLargestRadix; span < length; span *= kLargestRadix) ++launches_;
    between_ = executor.allocate(sizeof(Complex<Real>) * length * batch);
  }
  kernel_ = &executor.addKernel(describeKernel<Real>(executor.isGpu(), length, batch, launches_));
}

template <class Real>
void Transform<Real>::run(const Complex<Real>* input, Complex<Real>* output) {
  TransformView<Real> view{input, nullptr, twiddles_.data<Complex<Real>>(), batch_, length_, 1};
  for (int remaining = launches_ - 1;; --remaining, view.span *= kLargestRadix, view.from = view.to) {
    view.to = remaining % 2 == 0 ? output : between_.data<Complex<Real>>();
    executor_.launch(*kernel_, &view);
    if (remaining == 0) return;
  }
}

template <class Real>
double Transform<Real>::bytesFor(int length, std::int64_t batch) {
  return 1.0 * sizeof(Complex<Real>) * length * static_cast<double>(length > kLongestOnChip<Real> ? batch + 1 : 1);
}

template class Transform<float>;
template class Transform<double>;

}  // namespace isobar::engine::fft
