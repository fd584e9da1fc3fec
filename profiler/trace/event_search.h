#pragma once

#include "profiler/trace/recording.h"

namespace isobar::profiler {

/// Where an event is kept. These sort every event, by time first.
struct EventPlace {
  std::int64_t startNs = 0;
  std::size_t track = 0;
  std::size_t lane = 0;
  std::size_t index = 0;

  auto operator<=>(const EventPlace&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// For each type, whether its name holds some text, in capitals or not.
std::vector<bool> typesNamed(const Totals& totals, std::string_view text);

/// The nearest event of those types after a place, or before it. It reads no further than that event.
std::optional<EventPlace> findEvent(const Recording& recording, const std::vector<bool>& types, const EventPlace& from,
                                    bool isForward);

/// A call, and work that it queued on a device.
struct LaunchLink {
  EventPlace call;
  EventPlace work;
};

/// Every link that has one of these correlations.
std::vector<LaunchLink> launchLinks(const Recording& recording, std::vector<std::int64_t> correlations);

}  // namespace isobar::profiler
