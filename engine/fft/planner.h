#pragma once

// Which steps a problem takes. Planning makes no tables, and takes microseconds to a millisecond.

#include <string>

#include "engine/fft/line_plan.h"
#include "engine/fft/problem.h"

namespace isobar::engine::fft {

struct Step {
  /// The table of a kMultiply.
  enum class Factors { None, Filter, Chirp, ChirpSpectrum };

  std::string name;
  StepPlan plan;
  std::int64_t lines = 1;  ///< In each transform of the batch.
  double scale = 1;
  int span = 0;
  Factors factors = Factors::None;
  int chirpLength = 0;

  // In each transform of the batch.
  std::int64_t inputReals() const;
  std::int64_t outputReals() const;
  double flops() const;
};

using Steps = std::vector<Step>;

Steps planSteps(const Problem& problem, const Target& target);

/// A step that is not a pass.
Step elementwiseStep(StepKind kind, int fromLength, int length);

}  // namespace isobar::engine::fft
