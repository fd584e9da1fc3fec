#pragma once

// Figures of a stretch of the timeline. Each costs O(n) in the events there, so a window asks on another thread.

#include <stop_token>

#include "profiler/trace/recording.h"

namespace isobar::profiler {

/// Of the events with one name. Quantiles are by nearest rank, so each is some event's duration.
struct NameStatistics {
  static constexpr std::size_t kBins = 40;

  wire::EventType::Kind kind = wire::EventType::KERNEL;
  std::string name;
  std::uint64_t count = 0;
  std::uint64_t totalNs = 0;
  std::int64_t minNs = 0;
  std::int64_t medianNs = 0;
  std::int64_t p95Ns = 0;
  std::int64_t maxNs = 0;
  std::array<std::uint64_t, kBins> histogram{};

  /// Bins have equal widths on a logarithmic scale, from the least to the most.
  double edgeNs(double bin) const;
};

/// The events that touch a span count whole. The largest total comes first, among kernels, copies and memsets and then
/// among the rest.
std::vector<NameStatistics> statisticsByName(const Recording& recording, TimeSpan span,
                                             const std::stop_token& stop = {});

/// What one device did within a span. Time in which several things ran counts once.
struct DeviceUse {
  std::string group;
  std::int64_t spanNs = 0;
  std::int64_t busyNs = 0;
  std::int64_t kernelNs = 0;
  std::int64_t copyNs = 0;          ///< Memsets too.
  std::int64_t shortGapsNs = 0;     ///< Idle in stretches of under 100 µs.
  std::uint64_t pageableBytes = 0;  ///< In copies of 64 KiB or more,
  std::int64_t pageableNs = 0;      ///< and their summed time.

  std::int64_t idleNs() const { return spanNs - busyNs; }
  /// A copy and a kernel ran together.
  std::int64_t overlapNs() const { return kernelNs + copyNs - busyNs; }
};

/// For each group of tracks that has kernels, copies or memsets there. The span is first cut to the recording's.
std::vector<DeviceUse> deviceUse(const Recording& recording, TimeSpan span, const std::stop_token& stop = {});

}  // namespace isobar::profiler
