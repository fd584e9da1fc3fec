#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace isobar::engine {

struct Timing {
  double seconds = 0;  ///< The median time of one call.
  double noise = 0;    ///< Its relative uncertainty: 1.57 IQR / sqrt(samples), a box plot's 95% notch.
};

/// Of at least one sample.
inline Timing summarise(std::vector<double> samples) {
  std::ranges::sort(samples);
  const double median = samples[(samples.size() - 1) / 2];
  const double spread = samples[samples.size() * 3 / 4] - samples[samples.size() / 4];
  return {median, median > 0 ? 1.57 * spread / std::sqrt(samples.size()) / median : 0};
}

/// The noise rule: two times differ only by more than the sum of their noises, and by more than half a percent.
inline bool isTie(const Timing& a, const Timing& b) {
  return std::abs(a.seconds - b.seconds) <= std::fmax(0.005 * a.seconds, a.noise * a.seconds + b.noise * b.seconds);
}

}  // namespace isobar::engine
