#include "profiler/trace/lane.h"

#include <algorithm>

namespace isobar::profiler {

void Lane::append(const Event& event) {
  const std::size_t index = size();
  spans_.append({event.startNs, event.endNs});
  types_.append(event.type);
  steps_.set(index, event.step);
  correlations_.set(index, event.correlation);
  bytes_.set(index, event.bytes);
  summarise(index);
}

Lane::Longest Lane::scan(std::size_t first, std::size_t last) const {
  Longest best;
  for (; first < last; ++first) {
    const std::int64_t durationNs = spans_[first].endNs - spans_[first].startNs;
    best.index = durationNs > best.durationNs ? first : best.index;
    best.durationNs = std::max(durationNs, best.durationNs);
  }
  return best;
}

/// Takes an event into its zone, and adds a summary for each aligned run that it completes.
void Lane::summarise(std::size_t index) {
  if (const std::int64_t correlation = correlations_[index]; correlation != 0) {
    if (zones_.size() <= index / kZone) zones_.resize(index / kZone + 1, {INT64_MAX, INT64_MIN});
    zones_.back() = {std::min(zones_.back().first, correlation), std::max(zones_.back().second, correlation)};
  }
  if ((index + 1) % kLeaf != 0) return;
  Longest best = scan(index + 1 - kLeaf, index + 1);
  for (std::size_t level = 0;; ++level) {
    if (level == longest_.size()) longest_.emplace_back();
    Column<Longest>& nodes = longest_[level];
    nodes.append(best);
    if (nodes.size() % 2 == 1) return;
    best.take(nodes[nodes.size() - 2]);
  }
}

std::size_t Lane::dropEndedBefore(std::int64_t ns) {
  const std::size_t count = touching(ns, ns).first;
  // In place, since a long run's columns would otherwise wander through the heap.
  const auto dropFrom = [count](auto&... columns) { (columns.dropFirst(count), ...); };
  dropFrom(spans_, types_, steps_.values, correlations_.values, bytes_.values);
  zones_.clear();
  for (Column<Longest>& nodes : longest_) nodes.dropFirst(nodes.size());
  for (std::size_t index = 0; index < size(); ++index) summarise(index);
  return count;
}

std::pair<std::size_t, std::size_t> Lane::touching(std::int64_t fromNs, std::int64_t toNs) const {
  const TimeSpan* first = std::ranges::lower_bound(spans_, fromNs, {}, &TimeSpan::endNs);
  return {first - spans_.begin(),
          std::ranges::upper_bound(first, spans_.end(), toNs, {}, &TimeSpan::startNs) - spans_.begin()};
}

std::size_t Lane::longest(std::size_t first, std::size_t last) const {
  std::size_t from = (first + kLeaf - 1) / kLeaf;
  std::size_t to = last / kLeaf;
  if (from >= to) return scan(first, last).index;
  Longest best = scan(first, from * kLeaf);
  best.take(scan(to * kLeaf, last));
  for (std::size_t level = 0; from < to; ++level, from /= 2, to /= 2) {
    if (from % 2 == 1) best.take(longest_[level][from++]);
    if (to % 2 == 1) best.take(longest_[level][--to]);
  }
  return best.index;
}

std::vector<Slice> Lane::slices(std::int64_t fromNs, std::int64_t toNs, std::int64_t pixelNs) const {
  std::vector<Slice> found;
  std::size_t usual = 1;
  for (auto [first, last] = touching(fromNs, toNs); first < last;) {
    const std::int64_t startNs = spans_[first].startNs;
    const std::int64_t pixelEnd = startNs - (startNs % pixelNs + pixelNs) % pixelNs + pixelNs;
    const auto isWithin = [&](const TimeSpan& span) { return span.endNs < pixelEnd; };
    std::size_t next = first + 1;
    if (next < last && isWithin(spans_[next])) {
      // A pixel holds about as many as the one before, so the search spreads out from there.
      std::size_t low = std::min(first + usual, last - 1);
      std::size_t high = low + 1;
      for (std::size_t reach = 4; !isWithin(spans_[low]); reach *= 4) low -= std::min(reach, (high = low) - next);
      for (std::size_t reach = 4; high < last && isWithin(spans_[high]); reach *= 4)
        high = std::min((low = high) + reach, last);
      next = std::partition_point(spans_.begin() + low, spans_.begin() + high, isWithin) - spans_.begin();
      usual = next - first;
      for (const std::size_t ahead : {usual - 4, usual, usual + 4})
        __builtin_prefetch(&spans_[std::min(next + ahead, last - 1)]);
    }
    found.push_back({startNs, spans_[next - 1].endNs, first, next - first});
    first = next;
  }
  // Apart from the search, these do not wait for each other's memory.
  for (Slice& slice : found) slice.longest = longest(slice.longest, slice.longest + slice.count);
  for (Slice& slice : found) slice.type = types_[slice.longest];
  return found;
}

std::vector<std::size_t> Lane::correlated(std::span<const std::int64_t> correlations) const {
  std::vector<std::size_t> found;
  for (std::size_t zone = 0; zone < zones_.size() && !correlations.empty(); ++zone) {
    const auto [least, most] = zones_[zone];
    if (most < correlations.front() || least > correlations.back()
        || *std::ranges::lower_bound(correlations, least) > most)
      continue;
    for (std::size_t index = zone * kZone; index < std::min((zone + 1) * kZone, size()); ++index) {
      if (std::ranges::binary_search(correlations, correlations_[index])) found.push_back(index);
    }
  }
  return found;
}

}  // namespace isobar::profiler
