#include "profiler/trace/step_index.h"

#include <algorithm>

namespace isobar::profiler {

void StepIndex::add(const StepRun& run) {
  runs_.push_back(run);
  if (runs_.size() <= capacity_) return;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const StepRun next = runs_[i];
    StepRun* last = i % 2 == 1 && i < runs_.size() / 2 ? &runs_[kept - 1] : nullptr;
    if (last && last->first + last->count == next.first) {
      last->count += next.count;
      last->span.endNs = next.span.endNs;
      last->kernelNs += next.kernelNs;
    } else {
      runs_[kept++] = next;
    }
  }
  runs_.resize(kept);
  // Steps on either side of a reset cannot merge, so a run that loops for days needs a little more room.
  capacity_ = std::max(capacity_, kept + kept / 8);
}

std::int64_t StepIndex::stepAt(std::int64_t ns) const {
  const auto after = std::ranges::upper_bound(runs_, ns, {}, [](const StepRun& run) { return run.span.startNs; });
  if (after == runs_.begin()) return 0;
  const StepRun& run = *std::prev(after);
  if (ns >= run.span.endNs) return run.first + run.count - 1;
  const double share =
      static_cast<double>(ns - run.span.startNs) / static_cast<double>(run.span.endNs - run.span.startNs);
  return run.first + static_cast<std::int64_t>(share * static_cast<double>(run.count));
}

std::optional<TimeSpan> StepIndex::spanOf(std::int64_t step) const {
  const auto run = std::find_if(runs_.rbegin(), runs_.rend(), [step](const StepRun& candidate) {
    return step >= candidate.first && step - candidate.first < candidate.count;
  });
  if (run == runs_.rend()) return std::nullopt;
  const double each = static_cast<double>(run->span.endNs - run->span.startNs) / static_cast<double>(run->count);
  const auto boundary = [&](std::int64_t done) {
    return run->span.startNs + static_cast<std::int64_t>(each * static_cast<double>(done));
  };
  return TimeSpan{boundary(step - run->first), boundary(step - run->first + 1)};
}

}  // namespace isobar::profiler
