#include "profiler/trace/event_search.h"

#include <algorithm>
#include <cstring>

#include "profiler/trace/names.h"

namespace isobar::profiler {

std::vector<bool> typesNamed(const Totals& totals, std::string_view text) {
  const std::string wanted(text);
  const auto holds = [&](const std::string& name) { return strcasestr(name.c_str(), wanted.c_str()) != nullptr; };
  const bool maySpanNamespaces = text.find_first_of("<>,") != std::string_view::npos;
  std::vector<bool> matches;
  for (const wire::EventType& type : totals.types())
    matches.push_back(holds(type.name()) || (maySpanNamespaces && holds(readableName(type))));
  return matches;
}

std::optional<EventPlace> findEvent(const Recording& recording, const std::vector<bool>& types, const EventPlace& from,
                                    bool isForward) {
  const auto isNearer = [&](const EventPlace& a, const EventPlace& b) { return isForward ? a < b : a > b; };
  std::optional<EventPlace> best;
  for (std::size_t track = 0; track < recording.totals().tracks().size(); ++track) {
    const std::vector<Lane>& lanes = recording.events().lanes(track);
    for (std::size_t level = 0; level < lanes.size(); ++level) {
      const Lane& lane = lanes[level];
      const auto placeOf = [&](std::size_t index) {
        return EventPlace{lane.spans()[index].startNs, track, level, index};
      };
      const std::int64_t limitNs = best ? best->startNs : isForward ? INT64_MAX : INT64_MIN;
      const auto [first, last] = lane.touching(std::min(from.startNs, limitNs), std::max(from.startNs, limitNs));
      for (std::size_t step = 0; step < last - first; ++step) {
        const std::size_t index = isForward ? first + step : last - 1 - step;
        const std::uint32_t type = lane.types()[index];
        if (type >= types.size() || !types[type] || !isNearer(from, placeOf(index))) continue;
        if (!best || isNearer(placeOf(index), *best)) best = placeOf(index);
        break;
      }
    }
  }
  return best;
}

std::vector<LaunchLink> launchLinks(const Recording& recording, std::vector<std::int64_t> correlations) {
  std::erase_if(correlations, [](std::int64_t correlation) { return correlation <= 0; });
  std::ranges::sort(correlations);
  std::map<std::int64_t, std::array<std::vector<EventPlace>, 2>> ends;  // The calls, and the work.
  for (std::size_t track = 0; track < recording.totals().tracks().size(); ++track) {
    const std::vector<Lane>& lanes = recording.events().lanes(track);
    for (std::size_t level = 0; level < lanes.size(); ++level) {
      for (const std::size_t index : lanes[level].correlated(correlations)) {
        const Event event = lanes[level][index];
        const bool isCall = recording.totals().types()[event.type].kind() == wire::EventType::API_CALL;
        ends[event.correlation][isCall ? 0 : 1].push_back({event.startNs, track, level, index});
      }
    }
  }
  std::vector<LaunchLink> links;
  for (auto& [correlation, both] : ends) {
    auto& [calls, works] = both;
    if (calls.empty()) continue;
    std::ranges::sort(calls);
    for (const EventPlace& work : works) {
      // A file that was merged from several may use a number twice.
      const auto after = std::ranges::upper_bound(calls, work.startNs, {}, &EventPlace::startNs);
      links.push_back({after == calls.begin() ? *after : *std::prev(after), work});
    }
  }
  return links;
}

}  // namespace isobar::profiler
