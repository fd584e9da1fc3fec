#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "profiler/capture/stream.pb.h"

namespace isobar::profiler {

/// Count and durations of a set of events.
struct Tally {
  std::uint64_t count = 0;
  std::uint64_t totalNs = 0;
  std::uint64_t minNs = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t maxNs = 0;
  std::uint64_t bytes = 0;
  std::vector<std::uint64_t> recentNs;  ///< The latest durations, oldest first; kept for kernels only.

  static constexpr std::size_t kRecent = 127;

  void add(const Tally& other);
  /// It leaves `recentNs` alone.
  void addOne(std::uint64_t ns, std::uint64_t size) {
    ++count;
    totalNs += ns;
    minNs = std::min(minNs, ns);
    maxNs = std::max(maxNs, ns);
    bytes += size;
  }
  /// The median of the recent durations, if there are any. Unlike the mean, it ignores launches that were interrupted,
  /// as they are whenever the same GPU or cores draw the window.
  double typicalNs() const;
  wire::TypeTotal toWire(std::uint32_t type) const;
  double meanNs() const { return count == 0 ? 0 : static_cast<double>(totalNs) / static_cast<double>(count); }
};

struct NamedTally {
  std::string name;
  Tally tally;
};

struct TrackGroup {
  std::string name;
  std::vector<std::size_t> tracks;
};

/// A recording's tracks and event types, with totals for each type. They cover the whole run, whatever detail was
/// kept, and take memory only for each type.
class Totals {
 public:
  /// Throws InputError, with a predicate, when the activity's totals or events refer to an undeclared track or
  /// type, or its columns differ in length. An activity that passes is safe to index with.
  void add(const wire::Activity& activity);

  const std::vector<wire::Track>& tracks() const { return tracks_; }
  /// From the top of the timeline down. A group lies where its first track does.
  std::vector<TrackGroup> groups() const;
  const std::vector<wire::EventType>& types() const { return types_; }
  const Tally& ofType(std::size_t type) const { return tallies_[type]; }
  Tally ofKind(wire::EventType::Kind kind) const;
  Tally ofKernel(const std::string& name) const;
  /// Each kernel over all its shapes, by total time, longest first.
  std::vector<NamedTally> kernels() const;
  std::span<const std::uint32_t> typesOfKernel(const std::string& name) const;

  std::uint64_t steps() const { return steps_; }
  std::uint64_t recordsLost() const { return recordsLost_; }
  std::uint64_t eventsOmitted() const { return eventsOmitted_; }

 private:
  std::vector<wire::Track> tracks_;
  std::vector<wire::EventType> types_;
  std::vector<Tally> tallies_;
  std::map<std::string, std::vector<std::uint32_t>> kernelTypes_;
  std::uint64_t steps_ = 0;
  std::uint64_t recordsLost_ = 0;
  std::uint64_t eventsOmitted_ = 0;
};

/// Drops an activity's events and counts them as omitted; its totals stay.
void omitEvents(wire::Activity& activity);

}  // namespace isobar::profiler
