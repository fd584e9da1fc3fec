#pragma once

#include <chrono>
#include <cstdint>

namespace isobar::engine {

/// The one monotonic clock behind every timestamp, CUPTI's included.
inline std::int64_t nowNs() {
  const auto sinceBoot = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(sinceBoot).count();
}

inline double secondsSince(std::int64_t startNs) { return 1e-9 * static_cast<double>(nowNs() - startNs); }

}  // namespace isobar::engine
