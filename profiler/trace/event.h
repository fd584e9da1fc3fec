#pragma once

#include <cstdint>

namespace isobar::profiler {

/// One row of the stream's Events.
struct Event {
  std::uint32_t track = 0;
  std::uint32_t type = 0;
  std::int64_t startNs = 0;
  std::int64_t endNs = 0;
  std::int64_t step = 0;
  std::int64_t correlation = 0;
  std::uint64_t bytes = 0;

  std::int64_t durationNs() const { return endNs - startNs; }
  bool operator==(const Event&) const = default;
};

/// A closed interval of time.
struct TimeSpan {
  std::int64_t startNs = 0;
  std::int64_t endNs = 0;

  bool operator==(const TimeSpan&) const = default;
};

}  // namespace isobar::profiler
