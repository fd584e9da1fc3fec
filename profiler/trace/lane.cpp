#include "profiler/trace/lane.h"

#include <algorithm>

namespace isobar::profiler {

Event Lane::operator[](std::size_t index) const {
  return {track_, types_[index], starts_[index], ends_[index], steps_[index], correlations_[index], bytes_[index]};
}

void Lane::append(const Event& event) {
  starts_.push_back(event.startNs);
  ends_.push_back(event.endNs);
  types_.push_back(event.type);
  steps_.push_back(event.step);
  correlations_.push_back(event.correlation);
  bytes_.push_back(event.bytes);
  summarise(size() - 1);
}

std::uint32_t Lane::longer(std::uint32_t a, std::uint32_t b) const {
  const std::int64_t margin = (ends_[a] - starts_[a]) - (ends_[b] - starts_[b]);
  return margin > 0 ? a : margin < 0 ? b : std::min(a, b);
}

/// Adds a summary for each aligned run that the event at `index` completes.
void Lane::summarise(std::uint32_t index) {
  std::uint32_t best = index;
  for (std::size_t level = 0, node = index; node % 2 == 1; ++level, node /= 2) {
    best = longer(level == 0 ? index - 1 : longest_[level - 1][node - 1], best);
    if (level == longest_.size()) longest_.emplace_back();
    longest_[level].push_back(best);
  }
}

std::size_t Lane::dropEndedBefore(std::int64_t ns) {
  const auto count = std::ranges::lower_bound(ends_, ns) - ends_.begin();
  const auto dropFrom = [count](auto&... columns) { (columns.erase(columns.begin(), columns.begin() + count), ...); };
  dropFrom(starts_, ends_, types_, steps_, correlations_, bytes_);
  longest_.clear();
  for (std::uint32_t index = 0; index < size(); ++index) summarise(index);
  return count;
}

std::pair<std::size_t, std::size_t> Lane::touching(std::int64_t fromNs, std::int64_t toNs) const {
  const auto first = std::ranges::lower_bound(ends_, fromNs) - ends_.begin();
  return {first, std::upper_bound(starts_.begin() + first, starts_.end(), toNs) - starts_.begin()};
}

std::size_t Lane::longest(std::size_t first, std::size_t last) const {
  auto best = static_cast<std::uint32_t>(first);
  for (std::size_t level = 0; first < last; ++level, first /= 2, last /= 2) {
    const auto node = [&](std::size_t i) {
      return level == 0 ? static_cast<std::uint32_t>(i) : longest_[level - 1][i];
    };
    if (first % 2 == 1) best = longer(best, node(first++));
    if (last % 2 == 1) best = longer(best, node(--last));
  }
  return best;
}

std::vector<Slice> Lane::slices(std::int64_t fromNs, std::int64_t toNs, std::int64_t pixelNs) const {
  std::vector<Slice> found;
  for (auto [first, last] = touching(fromNs, toNs); first < last;) {
    const std::int64_t pixelEnd = starts_[first] - (starts_[first] % pixelNs + pixelNs) % pixelNs + pixelNs;
    const auto within = std::lower_bound(ends_.begin() + first, ends_.begin() + last, pixelEnd) - ends_.begin();
    const std::size_t next = std::max<std::size_t>(first + 1, within);
    found.push_back({starts_[first], ends_[next - 1], longest(first, next), next - first});
    first = next;
  }
  return found;
}

}  // namespace isobar::profiler
