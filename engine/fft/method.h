#pragma once

// The ways in which a problem can be computed, which are the rungs of the ladder.

#include "engine/fft/planner.h"
#include "engine/workload/variant.h"

namespace isobar::engine::fft {

/// In the order of `variants`.
enum class Method {
  PlainSum,
  Radix2,
  Stockham,
  SharedMemory,
  ConflictFree,
  Registers,
  Twiddles,
  Prebuilt,
  Tuned,
  Serial,
  OpenMp,
  Fftw,
  Cufft,
  ProductAlone,  ///< The middle of a peer's filter. It is no variant.
};

std::vector<Variant> variants();
Method methodNamed(const std::string& variant);

inline bool isPeer(Method method) { return method == Method::Fftw || method == Method::Cufft; }

/// How a method goes about a problem on a device.
struct Approach {
  Target target;
  Steps steps;
  bool isPrebuilt = false;  ///< The GPU kernel that needs no compiler stands in for the one step.
  bool isFused = false;     ///< A CPU thread takes whole transforms through every step, in one launch.

  /// Throws InputError if the method cannot do the problem.
  Approach(const Device& device, const Problem& problem, int realBytes, Method method);
};

/// The multiplications that the plain sum can do in about a tenth of a second.
double plainSumBudget(const Device& device);
/// Whether it can do a step in a second or two.
bool isPlainSumBearable(const Device& device, int length, std::int64_t batch);

}  // namespace isobar::engine::fft
