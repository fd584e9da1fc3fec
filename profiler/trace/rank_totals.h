#pragma once

#include <map>

#include "profiler/trace/totals.h"

namespace isobar::profiler {

/// Where each rank's time went over a whole recording, and what it sent. It needs no events.
struct RankTotals {
  struct Times {
    double computeNs = 0;
    double packNs = 0;
    double waitNs = 0;
  };

  std::map<int, Times> times;
  std::map<std::pair<int, int>, Tally> sent;  ///< By sender and receiver.

  explicit RankTotals(const Totals& totals);

  /// By how much the busiest rank's work exceeds the mean, as a share of the mean.
  double imbalance() const;
};

bool isPacking(const wire::EventType& type);

}  // namespace isobar::profiler
