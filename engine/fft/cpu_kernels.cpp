// The CPU's loop around the butterflies. This file is compiled once for each width of vector register.

#include "engine/exec/pack.h"
#include "engine/fft/butterfly.h"
#include "engine/fft/kernel_code.h"

namespace isobar::engine::fft {
namespace {

template <class Real>
void wholeTransforms(const void* arguments, std::int64_t begin, std::int64_t end, void* scratch) {
  using P = Pack<Real, ISOBAR_VECTOR_BYTES / sizeof(Real)>;
  const auto view = *static_cast<const TransformView<Real>*>(arguments);
  const int length = view.length;
  for (std::int64_t first = begin; first < end; first += P::kSize) {
    const int lanes = end - first < P::kSize ? static_cast<int>(end - first) : P::kSize;
    auto* from = static_cast<Complex<P>*>(scratch);
    auto* to = from + length;
    for (int i = 0; i < length; ++i) {
      Complex<P> element;
      ISOBAR_UNROLL for (int lane = 0; lane < P::kSize; ++lane) {
        const Complex<Real> value = view.from[(first + (lane < lanes ? lane : 0)) * length + i];
        element.re.lanes[lane] = value.re;
        element.im.lanes[lane] = value.im;
      }
      from[i] = element;
    }
    for (int span = 1; span < length; span *= mainRadix(length)) {
      const int radix = radixAt(length, span);
      withStage(radix, span, [&](auto stage) {
        for (int j = 0; j < length / radix; ++j) stage.apply(from, to, length, j, view.twiddles);
      });
      Complex<P>* const written = to;
      to = from;
      from = written;
    }
    for (int lane = 0; lane < lanes; ++lane) {
      for (int i = 0; i < length; ++i) view.to[(first + lane) * length + i] = {from[i].re[lane], from[i].im[lane]};
    }
  }
}

}  // namespace

template <class Real, int VectorBytes>
TileFunction cpuWholeTransforms() {
  return wholeTransforms<Real>;
}

template TileFunction cpuWholeTransforms<float, ISOBAR_VECTOR_BYTES>();
template TileFunction cpuWholeTransforms<double, ISOBAR_VECTOR_BYTES>();

}  // namespace isobar::engine::fft
