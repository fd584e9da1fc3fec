#pragma once

#include "profiler/trace/activity_builder.h"

namespace isobar::profiler {

/// The track of a rank's calling thread, where its launches and its waits are. Arrows start and end there.
inline std::string rankTrackName(int rank) { return "Rank " + std::to_string(rank); }

/// Puts the activities of several ranks on one timeline and one clock.
class RankMerger {
 public:
  explicit RankMerger(ActivityBuilder& builder) : builder_(builder) {}

  /// What each rank has traced since the last call, and how far its clock is ahead.
  void add(std::span<const wire::Activity> activities, std::span<const std::int64_t> leadsNs);

 private:
  static constexpr std::uint32_t kLeftOut = ~0U;

  struct Numbers {
    std::vector<std::uint32_t> tracks;
    std::vector<std::uint32_t> types;
  };

  std::uint32_t trackOf(const wire::Track& track, int rank, bool hasOneThread);

  ActivityBuilder& builder_;
  std::vector<Numbers> ranks_;
};

}  // namespace isobar::profiler
