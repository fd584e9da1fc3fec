#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>

#include "profiler/trace/lane.h"

namespace isobar::profiler {

/// Every event that is kept in detail. Events of one track that overlap are stacked in lanes. A copy shares them until
/// either side changes, so another thread can be handed one at no cost.
class EventStore {
 public:
  static constexpr std::size_t kMostLanes = 256;

  /// Beyond `capacity` events, about the older half is dropped.
  explicit EventStore(std::size_t capacity = std::numeric_limits<std::size_t>::max()) : capacity_(capacity) {}

  void add(const Event& event);
  /// Stacks again each track whose events came out of order, so that a range lies above those within it.
  void restack();

  /// Empty for a track that has had no event.
  const std::vector<Lane>& lanes(std::size_t track) const;
  std::vector<const Lane*> allLanes() const;
  std::size_t size() const { return size_; }
  /// Events that were too old to keep, or overlapped more than kMostLanes deep.
  std::uint64_t dropped() const { return dropped_; }
  /// Of all that were ever added.
  std::optional<TimeSpan> extent() const { return extent_; }

 private:
  struct Stack {
    std::vector<Lane> lanes;
    std::int64_t lastStartNs = INT64_MIN;
    bool isInOrder = true;
  };

  std::vector<Stack>& ownTracks();
  void dropOlderHalf();

  std::size_t capacity_;
  std::shared_ptr<std::vector<Stack>> tracks_;
  std::size_t size_ = 0;
  std::uint64_t dropped_ = 0;
  std::optional<TimeSpan> extent_;
};

inline constexpr TimeSpan kAllTime{INT64_MIN, INT64_MAX};

/// Visits the events of some lanes that touch a span, by their starts and the longer first, until `visit` returns
/// false.
void forEachInOrder(std::span<const Lane* const> lanes, TimeSpan span, const std::function<bool(const Event&)>& visit);

}  // namespace isobar::profiler
