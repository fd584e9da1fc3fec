#pragma once

#include <cstdint>
#include <iterator>

namespace isobar::profiler {

/// Of a map by step, the entry, other than `spared`, whose loss leaves the smallest hole. The first and last are
/// chosen only if they must be.
template <class Map>
typename Map::iterator leastMissed(Map& byStep, std::int64_t spared) {
  const auto hole = [&](auto entry) -> std::uint64_t {
    if (entry->first == spared) return UINT64_MAX;
    if (entry == byStep.begin() || std::next(entry) == byStep.end()) return UINT64_MAX - 1;
    return std::next(entry)->first - std::prev(entry)->first;
  };
  auto victim = byStep.begin();
  for (auto entry = byStep.begin(); entry != byStep.end(); ++entry)
    victim = hole(entry) < hole(victim) ? entry : victim;
  return victim;
}

}  // namespace isobar::profiler
