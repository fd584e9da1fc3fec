#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "profiler/trace/event.h"

namespace isobar::profiler {

/// Steps [first, first + count) ran during `span`.
struct StepRun {
  std::int64_t first = 0;
  std::int64_t count = 0;
  TimeSpan span;
  std::uint64_t kernelNs = 0;
};

/// The link between the timeline and the model's own time: when each step ran, for the whole of a recording.
class StepIndex {
 public:
  /// Beyond `capacity` entries, neighbours in the older half are merged, and times within them are estimated.
  explicit StepIndex(std::size_t capacity = std::numeric_limits<std::size_t>::max()) : capacity_(capacity) {}

  /// In order of time.
  void add(const StepRun& run);

  /// The step that was running at a time, or else the last one before it; 0 before the first.
  std::int64_t stepAt(std::int64_t ns) const;
  /// When a step last ran.
  std::optional<TimeSpan> spanOf(std::int64_t step) const;
  const std::vector<StepRun>& runs() const { return runs_; }

 private:
  std::size_t capacity_;
  std::vector<StepRun> runs_;
};

}  // namespace isobar::profiler
