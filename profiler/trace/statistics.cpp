#include "profiler/trace/statistics.h"

#include <algorithm>
#include <cmath>

#include "profiler/trace/names.h"

namespace isobar::profiler {
namespace {

void describeDurations(NameStatistics& row, std::vector<std::int64_t>& durations) {
  row.count = durations.size();
  const auto [least, most] = std::ranges::minmax(durations);
  row.minNs = least;
  row.maxNs = most;
  const auto atRank = [&](std::size_t percent) {
    return durations.begin() + ((percent * durations.size() + 99) / 100 - 1);
  };
  std::nth_element(durations.begin(), atRank(95), durations.end());
  row.p95Ns = *atRank(95);
  std::nth_element(durations.begin(), atRank(50), atRank(95));
  row.medianNs = *atRank(50);
  const double first = std::log(row.edgeNs(0));
  const double binsPerLog = NameStatistics::kBins / (std::log(row.edgeNs(NameStatistics::kBins)) - first);
  for (const std::int64_t ns : durations) {
    row.totalNs += ns;
    const double bin = (std::log(std::max<double>(ns, 1)) - first) * binsPerLog;
    ++row.histogram[static_cast<std::size_t>(std::clamp<double>(bin, 0, NameStatistics::kBins - 1))];
  }
}

/// The length of the union of intervals that come in order of their starts.
struct Cover {
  std::int64_t reachedNs;

  std::int64_t add(TimeSpan span) {
    const std::int64_t before = std::exchange(reachedNs, std::max(reachedNs, span.endNs));
    return std::max<std::int64_t>(0, span.endNs - std::max(before, span.startNs));
  }
};

}  // namespace

double NameStatistics::edgeNs(double bin) const {
  const double least = std::max<double>(minNs, 1);
  return least * std::pow(std::max(maxNs / least, 1.01), bin / kBins);
}

std::vector<NameStatistics> statisticsByName(const Recording& recording, TimeSpan span, const std::stop_token& stop) {
  const std::vector<wire::EventType>& types = recording.totals().types();
  std::map<std::pair<wire::EventType::Kind, std::string_view>, std::vector<std::int64_t>> byName;
  std::vector<std::vector<std::int64_t>*> byType(types.size());
  for (const Lane* lane : recording.events().allLanes()) {
    for (auto [index, last] = lane->touching(span.startNs, span.endNs); index < last; ++index) {
      if (index % 65536 == 0 && stop.stop_requested()) return {};
      const std::uint32_t type = lane->types()[index];
      if (!byType[type]) byType[type] = &byName[{types[type].kind(), types[type].name()}];
      byType[type]->push_back(lane->spans()[index].endNs - lane->spans()[index].startNs);
    }
  }
  std::vector<NameStatistics> rows;
  for (auto& [key, durations] : byName) {
    if (stop.stop_requested()) return {};
    rows.push_back({key.first, std::string(key.second)});
    describeDurations(rows.back(), durations);
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const NameStatistics& row) { return std::pair(isDeviceWork(row.kind), row.totalNs); });
  return rows;
}

std::vector<DeviceUse> deviceUse(const Recording& recording, TimeSpan span, const std::stop_token& stop) {
  const TimeSpan whole = recording.events().extent().value_or(TimeSpan());
  span = {std::max(span.startNs, whole.startNs), std::min(span.endNs, whole.endNs)};
  if (span.endNs < span.startNs) return {};
  const std::vector<wire::EventType>& types = recording.totals().types();
  std::map<std::string, std::vector<const Lane*>> groups;
  for (const Lane* lane : recording.events().allLanes()) {
    const auto [first, last] = lane->touching(span.startNs, span.endNs);
    const auto isWork = [&](std::uint32_t type) { return isDeviceWork(types[type].kind()); };
    if (std::ranges::any_of(lane->types().subspan(first, last - first), isWork))
      groups[recording.totals().tracks()[(*lane)[first].track].group()].push_back(lane);
  }
  std::vector<DeviceUse> devices;
  for (const auto& [group, lanes] : groups) {
    DeviceUse use{group, span.endNs - span.startNs};
    Cover busy{span.startNs};
    Cover kernels = busy;
    Cover copies = busy;
    forEachInOrder(lanes, span, [&](const Event& event) {
      const wire::EventType& type = types[event.type];
      if (!isDeviceWork(type.kind())) return true;
      const TimeSpan within{event.startNs, std::min(event.endNs, span.endNs)};
      if (const std::int64_t gapNs = event.startNs - busy.reachedNs; gapNs > 0 && gapNs < 100'000)
        use.shortGapsNs += gapNs;
      use.busyNs += busy.add(within);
      type.kind() == wire::EventType::KERNEL ? use.kernelNs += kernels.add(within) : use.copyNs += copies.add(within);
      if (event.bytes >= 65536 && type.name().ends_with(kPageableSuffix)) {
        use.pageableBytes += event.bytes;
        use.pageableNs += event.durationNs();
      }
      return !stop.stop_requested();
    });
    devices.push_back(std::move(use));
  }
  return devices;
}

}  // namespace isobar::profiler
