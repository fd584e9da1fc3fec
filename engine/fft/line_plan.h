#pragma once

// How one line is transformed on chip.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "engine/fft/step.h"

namespace isobar::engine::fft {

/// What a plan must suit.
struct Target {
  bool isGpu = false;
  std::span<const int> radices;
  int lanes = 1;  ///< Lines that are best taken side by side: a CPU's vector, or a GPU's 128 bytes.
  int room = 0;   ///< Elements on chip, for a CPU's line or for all the lines of a GPU's block.

  // Of a GPU.
  int realBytes = 0;
  int architecture = 0;  ///< Such as 90.
  int largestCluster = 1;
  int multiprocessors = 0;  ///< 0 if they cannot prefetch.
  bool isPadded = false;
  bool computesTwiddles = false;

  static Target cpu(int realBytes, int vectorBytes);
  static Target gpu(int realBytes, std::size_t sharedBytesPerBlock, int architecture = 75, int multiprocessors = 0);

  /// The largest factor of a length that the radices can make.
  int smoothPart(int length) const;
};

/// What a GPU's stage costs for each value, apart from its butterfly: a trip through shared memory, and a twiddle.
inline constexpr int kOperationsInATrip = 12;

/// The additions and multiplications of a butterfly, counting a fused pair as one.
int butterflyOperations(int radix);

/// In ascending order, with repeats.
std::vector<int> primeFactors(int number);

/// A forward pass over lines that lie one after another; none if such a line does not fit on chip.
std::optional<StepPlan> planLine(int length, const Target& target);

/// The same for whole images of smooth sides.
std::optional<StepPlan> planImage(int rows, int length, const Target& target);

}  // namespace isobar::engine::fft
