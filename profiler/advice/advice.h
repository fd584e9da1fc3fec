#pragma once

#include <stop_token>

#include "profiler/trace/recording.h"

namespace isobar::profiler {

struct Advice {
  std::string rule;  ///< occupancy, partial_warps, tail_wave, uncoalesced, bank_conflicts, spills, launch_gaps or
                     ///< pageable_copies.
  std::string title;
  std::string evidence;  ///< The figures, and what to do about them.
  double weight = 0;     ///< Roughly the share of time at stake. It only ranks the items, and is not a prediction.
  std::optional<wire::Shape> toTry;
};

/// For a GPU kernel at its present shape. Rules that need detailed counters are silent without them.
std::vector<Advice> adviseOnKernel(const Recording& recording, const wire::KernelInfo& kernel);

/// For a stretch of a GPU's timeline. It reads every event there.
std::vector<Advice> adviseOnRange(const Recording& recording, TimeSpan range, const std::stop_token& stop = {});

void rank(std::vector<Advice>& advice);

}  // namespace isobar::profiler
