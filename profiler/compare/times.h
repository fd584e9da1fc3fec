#pragma once

#include "engine/exec/noise.h"
#include "profiler/trace/recording.h"

namespace isobar::profiler {

/// A kernel's launch, or a whole step, in a baseline and in another run. Each time is the median of the latest 127;
/// in a trace of another program, it is the mean of all.
struct TimeDifference {
  struct Side {
    engine::Timing timing;
    std::string shape;
    bool hasFewSamples = false;  ///< Too few for its noise to be known.
  };

  std::string name;
  std::optional<Side> baseline;
  std::optional<Side> run;

  static constexpr const char* kWholeStep = "Whole step";
  bool isWholeStep() const { return name == kWholeStep; }

  enum class Outcome { Faster, Slower, Tie, TooFew, OnlyInBaseline, OnlyInRun };
  Outcome outcome() const;
  /// Above 1 when the run is the faster. Both sides must be there.
  double speedup() const { return baseline->timing.seconds / run->timing.seconds; }
  /// "1.25× faster", "tie", "only in the baseline".
  std::string changeText() const;
};

/// "84.0 µs ±0.4%", or nothing.
std::string timeText(const std::optional<TimeDifference::Side>& side);

/// Kernels count at their present shapes. A whole step comes first, where either run has timed one, and
/// then the kernels in the order of their launches.
std::vector<TimeDifference> compareTimes(const Recording& baseline, const Recording& run);

/// "precision fp64 → fp32", for each setting that differs, and the device.
std::vector<std::string> changedSettings(const wire::RunInfo& baseline, const wire::RunInfo& run);

/// The kernels and copies of the median of the latest steps whose events are kept, in order, with times from the first
/// one's start. Empty if no step has run with the present shapes.
std::vector<Event> typicalStepOf(const Recording& recording);

}  // namespace isobar::profiler
