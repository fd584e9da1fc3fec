#include "engine/exec/timing.h"

#include <algorithm>

#include "engine/core/clock.h"

namespace isobar::engine {
namespace {

constexpr std::size_t kFewestSamples = 5;

}  // namespace

std::vector<Timing> timeInterleaved(Executor& executor, const std::vector<std::function<void()>>& contenders,
                                    const TimingPlan& plan) {
  std::vector<int> calls;
  for (const auto& contender : contenders) {
    double once = executor.secondsPerCall(contender, 1);
    if (once < plan.sampleSeconds) once = executor.secondsPerCall(contender, 2);
    calls.push_back(static_cast<int>(std::clamp(std::ceil(plan.sampleSeconds / once), 1.0, 1e6)));
  }

  std::vector<std::vector<double>> samples(contenders.size());
  const std::int64_t start = nowNs();
  const auto needsMore = [&](const std::vector<double>& taken) {
    if (taken.size() >= 2 && summarise(taken).seconds > plan.hopelessSeconds) return false;
    return taken.size() < kFewestSamples
           || (secondsSince(start) < plan.budgetSeconds && summarise(taken).noise >= plan.quietEnough);
  };
  while (std::ranges::any_of(samples, needsMore)) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (needsMore(samples[i])) samples[i].push_back(executor.secondsPerCall(contenders[i], calls[i]));
    }
  }
  std::vector<Timing> timings(samples.size());
  std::ranges::transform(samples, timings.begin(), summarise);
  return timings;
}

}  // namespace isobar::engine
