#include "engine/exec/timing.h"

#include <algorithm>

#include "engine/core/clock.h"

namespace isobar::engine {
namespace {

constexpr double kSampleSeconds = 5e-3;
constexpr int kFewestSamples = 5;

double secondsPerCall(Executor& executor, const std::function<void()>& contender, int calls) {
  executor.synchronize();
  const std::int64_t start = nowNs();
  for (int call = 0; call < calls; ++call) contender();
  executor.synchronize();
  return secondsSince(start) / calls;
}

}  // namespace

std::vector<Timing> timeInterleaved(Executor& executor, const std::vector<std::function<void()>>& contenders,
                                    double budgetSeconds) {
  std::vector<int> calls;
  for (const auto& contender : contenders) {
    contender();
    int count = 1;
    while (secondsPerCall(executor, contender, count) * count < kSampleSeconds && count < (1 << 24)) count *= 2;
    calls.push_back(count);
  }

  std::vector<std::vector<double>> samples(contenders.size());
  const std::int64_t start = nowNs();
  for (int round = 0; round < kFewestSamples || secondsSince(start) < budgetSeconds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      samples[i].push_back(secondsPerCall(executor, contenders[i], calls[i]));
    }
  }

  std::vector<Timing> timings;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    const double median = times[times.size() / 2];
    timings.push_back({median, (times[times.size() * 3 / 4] - times[times.size() / 4]) / median});
  }
  return timings;
}

}  // namespace isobar::engine
