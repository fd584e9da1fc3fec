#pragma once

#include "engine/fft/transform.h"

namespace isobar::engine::fft {

/// A batch of signals on a device, three tones under seeded noise, with room for their spectra.
template <class Real>
class SignalBatch {
 public:
  SignalBatch(Executor& executor, int length, std::int64_t batch);

  Complex<Real>* input() const { return input_.data<Complex<Real>>(); }
  Complex<Real>* output() const { return output_.data<Complex<Real>>(); }
  std::size_t bytes() const { return output_.bytes(); }

  /// The relative L2 error of the first and last spectra, against the DFT's defining sum in extended precision.
  /// Beyond a length of 2048 it is estimated from a spread of bins.
  double relativeError() const;

 private:
  Executor& executor_;
  int length_;
  std::int64_t batch_;
  Buffer input_;
  Buffer output_;
};

}  // namespace isobar::engine::fft
