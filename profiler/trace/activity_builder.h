#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "profiler/capture/stream.pb.h"
#include "profiler/trace/event.h"

namespace isobar::profiler {

/// The launch that a kernel's events share.
struct LaunchShape {
  int x = 0;
  int y = 0;
  std::int64_t blocks = 0;
  int registers = 0;
  std::uint64_t sharedBytes = 0;
  std::string knobs;
  std::array<std::uint32_t, 6> extents{};  ///< As the stream's; all 0 for none.
};

LaunchShape launchOf(const wire::EventType& type);

/// Gathers events in any order and turns them into Activity records, numbering tracks and types as they first appear.
class ActivityBuilder {
 public:
  /// Events are given on a clock that reads `originNs` when the recording begins.
  explicit ActivityBuilder(std::int64_t originNs = 0) : originNs_(originNs) {}

  std::uint32_t track(const std::string& group, const std::string& name, int order);
  std::uint32_t type(wire::EventType::Kind kind, std::string_view name, const LaunchShape& launch = {}, int rank = 0,
                     int peer = 0);
  bool hasTrack(const std::string& group, const std::string& name) const { return tracks_.contains({group, name}); }
  std::size_t trackCount() const { return tracks_.size(); }
  std::size_t typeCount() const { return kinds_.size(); }
  wire::EventType::Kind kindOf(std::uint32_t type) const { return kinds_[type].first; }
  /// The track of steps, and of gaps in the tracing.
  std::uint32_t stepTrack() { return track("Host", "Steps", 0); }

  void add(const Event& event) { events_.push_back(event); }
  void addLost(std::uint64_t records) { pending_.set_records_lost(pending_.records_lost() + records); }

  std::int64_t originNs() const { return originNs_; }

  /// Everything added since the last call, with its totals.
  wire::Activity take();

 private:
  void addTotals();

  std::int64_t originNs_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> tracks_;
  std::unordered_map<std::string, std::uint32_t> types_;
  std::string key_;                                           // Of the latest type asked for; kept for its memory.
  std::vector<std::pair<wire::EventType::Kind, int>> kinds_;  // With the rank.
  std::vector<Event> events_;
  wire::Activity pending_;
};

/// Events, sorted by start, as the stream's columns, with times counted from `originNs`.
wire::Events packEvents(std::span<const Event> events, std::int64_t originNs);

/// The reverse. The columns must be of one length, as Totals::add checks.
/// Throws InputError, with a predicate, for a time beyond 146 years.
std::vector<Event> unpackEvents(const wire::Events& columns);

}  // namespace isobar::profiler
