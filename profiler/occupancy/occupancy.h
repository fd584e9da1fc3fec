#pragma once

// Theoretical occupancy: how many blocks of a launch fit on one multiprocessor at once. It needs no GPU.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace isobar::profiler {

/// The limits of one multiprocessor.
struct Architecture {
  int major = 0;
  int minor = 0;
  int warps = 0;
  int blocks = 0;
  int registers = 0;
  int registerUnit = 0;     ///< Registers are given out in multiples of this: to a block on 1.x, to a warp later.
  int warpGranularity = 0;  ///< Warps get their registers in groups of this many.
  int registersPerThread = 0;
  std::size_t sharedBytes = 0;
  std::size_t sharedUnit = 0;

  std::string name() const { return std::to_string(major) + "." + std::to_string(minor); }
  int threadsPerBlock() const { return major == 1 ? 512 : 1024; }
  /// Shared memory that the driver takes from each block.
  std::size_t reservedSharedBytes() const { return major >= 8 ? 1024 : 0; }
};

/// Oldest first.
std::span<const Architecture> architectures();

/// By compute capability, as "9.0", "90" or "sm_90". Throws InputError, listing those known.
const Architecture& architecture(std::string_view name);

struct LaunchResources {
  int threads = 0;
  int registers = 0;  ///< A thread's.
  std::size_t sharedBytes = 0;
};

enum class Limiter { Warps, Registers, SharedMemory, Blocks };

/// "warps", "registers", "shared_memory" or "blocks".
std::string_view limiterName(Limiter limiter);

struct Occupancy {
  int blocksPerSm = 0;
  int warpsPerSm = 0;
  double fraction = 0;
  Limiter limiter = Limiter::Warps;  ///< Of limits that tie, the first in the enumeration.
};

/// Throws InputError when not even one such block can run.
Occupancy theoreticalOccupancy(const Architecture& sm, const LaunchResources& launch);

}  // namespace isobar::profiler
