#pragma once

#include "engine/exec/executor.h"
#include "engine/fft/butterfly.h"

namespace isobar::engine::fft {

inline constexpr int kLongestTransform = 1 << 27;

/// A plan for `batch` forward, unscaled, complex transforms of one power-of-two length, stored one after another.
template <class Real>
class Transform {
 public:
  Transform(Executor& executor, int length, std::int64_t batch);

  /// Queues the transforms. Both arrays are on the executor's device, and must not overlap.
  void run(const Complex<Real>* input, Complex<Real>* output);

  /// The device memory that a plan takes, apart from its input and output.
  static double bytesFor(int length, std::int64_t batch);

 private:
  Executor& executor_;
  int length_;
  std::int64_t batch_;
  int launches_ = 1;
  const Kernel* kernel_;
  Buffer twiddles_;
  Buffer between_;
};

}  // namespace isobar::engine::fft
