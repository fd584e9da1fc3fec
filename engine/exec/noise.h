#pragma once

#include <cmath>

namespace isobar::engine {

struct Timing {
  double seconds = 0;  ///< The median time of one call.
  double noise = 0;    ///< Its relative uncertainty: 1.57 IQR / sqrt(samples), a box plot's 95% notch.
};

/// The noise rule: two times differ only by more than the sum of their noises, and by more than half a percent.
inline bool isTie(const Timing& a, const Timing& b) {
  return std::abs(a.seconds - b.seconds) <= std::fmax(0.005 * a.seconds, a.noise * a.seconds + b.noise * b.seconds);
}

}  // namespace isobar::engine
