#pragma once

#include <limits>
#include <optional>

#include "profiler/trace/lane.h"

namespace isobar::profiler {

/// Every event that is kept in detail. Events of one track that overlap are stacked in lanes.
class EventStore {
 public:
  static constexpr std::size_t kMostLanes = 256;

  /// Beyond `capacity` events, about the older half is dropped.
  explicit EventStore(std::size_t capacity = std::numeric_limits<std::size_t>::max()) : capacity_(capacity) {}

  void add(const Event& event);

  /// Empty for a track that has had no event.
  const std::vector<Lane>& lanes(std::size_t track) const;
  std::size_t size() const { return size_; }
  /// Events that were too old to keep, or overlapped more than kMostLanes deep.
  std::uint64_t dropped() const { return dropped_; }
  /// Of all that were ever added.
  std::optional<TimeSpan> extent() const { return extent_; }

 private:
  void dropOlderHalf();

  std::size_t capacity_;
  std::vector<std::vector<Lane>> tracks_;
  std::size_t size_ = 0;
  std::uint64_t dropped_ = 0;
  std::optional<TimeSpan> extent_;
};

}  // namespace isobar::profiler
