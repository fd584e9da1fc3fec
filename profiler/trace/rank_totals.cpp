#include "profiler/trace/rank_totals.h"

#include <algorithm>

namespace isobar::profiler {

bool isPacking(const wire::EventType& type) { return type.name().ends_with("packHalo"); }

RankTotals::RankTotals(const Totals& totals) {
  for (std::size_t index = 0; index < totals.types().size(); ++index) {
    const wire::EventType& type = totals.types()[index];
    const Tally& tally = totals.ofType(index);
    Times& own = times[type.rank()];
    if (type.kind() == wire::EventType::KERNEL)
      (isPacking(type) ? own.packNs : own.computeNs) += static_cast<double>(tally.totalNs);
    if (type.kind() == wire::EventType::WAIT) own.waitNs += static_cast<double>(tally.totalNs);
    if (type.kind() == wire::EventType::SEND) sent[{type.rank(), type.peer()}].add(tally);
  }
}

double RankTotals::imbalance() const {
  double sum = 0;
  double most = 0;
  for (const auto& [rank, own] : times) {
    sum += own.computeNs + own.packNs;
    most = std::max(most, own.computeNs + own.packNs);
  }
  return sum > 0 ? most * static_cast<double>(times.size()) / sum - 1 : 0;
}

}  // namespace isobar::profiler
