#pragma once

#include "engine/arrays/npy.h"
#include "engine/exec/executor.h"
#include "engine/fft/problem.h"

namespace isobar::engine::fft {

template <class Real>
const NumberType& numberTypeOf() {
  return *findNumberType(sizeof(Real) == 4 ? "float32" : "float64");
}

/// A problem's input on a device, with room for its output.
template <class Real>
class SignalBatch {
 public:
  /// Without a file, the signals are three tones under seeded noise, or for an image a disc and a ripple.
  SignalBatch(Executor& executor, const Problem& problem, const NpyFile* file = nullptr);

  const Problem& problem() const { return problem_; }
  Real* input() const { return input_.data<Real>(); }
  Real* output() const { return output_.data<Real>(); }
  std::size_t inputBytes() const { return input_.bytes(); }
  std::size_t outputBytes() const { return output_.bytes(); }

  /// The relative L2 error of the first and last transforms, against the defining sum in extended precision. Beyond
  /// 2048 points it is estimated from a spread of frequencies. NaN if their input is not finite, and otherwise infinite
  /// if their output is not.
  double relativeError(const Response& response = {}) const;

 private:
  Executor& executor_;
  Problem problem_;
  Buffer input_;
  Buffer output_;
};

/// Passes what lies within so many cycles of frequency 0.
Response lowPass(const Problem& problem, double cycles);

}  // namespace isobar::engine::fft
