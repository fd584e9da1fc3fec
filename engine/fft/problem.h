#pragma once

#include <complex>
#include <cstdint>
#include <functional>

namespace isobar::engine::fft {

/// Also the most points in an image.
inline constexpr int kLongestTransform = 1 << 27;

enum class Operation { Forward, Inverse, Filter };

/// A batch of transforms stored one after another, with NumPy's conventions: the forward one is unscaled, and a real
/// signal's spectrum holds frequencies 0 to length / 2.
struct Problem {
  int length = 1;
  int rows = 1;  ///< Above 1, each transform is of an image.
  std::int64_t batch = 1;
  Operation operation = Operation::Forward;
  bool isReal = false;  ///< A filter is complex.

  int points() const { return rows * length; }
  int frequencies() const { return isReal ? length / 2 + 1 : length; }

  // Numbers in one transform; a complex one counts as two.
  std::int64_t signalReals() const { return std::int64_t{points()} * (isReal ? 1 : 2); }
  std::int64_t spectrumReals() const { return std::int64_t{2} * rows * frequencies(); }
  std::int64_t inputReals() const { return operation == Operation::Inverse ? spectrumReals() : signalReals(); }
  std::int64_t outputReals() const { return operation == Operation::Inverse ? signalReals() : spectrumReals(); }

  bool operator==(const Problem&) const = default;
};

/// What a filter multiplies each element of the spectrum by.
using Response = std::function<std::complex<double>(int index)>;

/// The cycles that bin k stands for, either way round.
inline int cyclesAt(int k, int length) { return k < length - k ? k : length - k; }

}  // namespace isobar::engine::fft
