#pragma once

// Theoretical occupancy: how many blocks of a launch fit on one multiprocessor at once. It needs no GPU.

#include <cstdint>
#include <optional>

#include "profiler/occupancy/architecture.h"

namespace isobar::profiler {

struct LaunchResources {
  int threads = 0;
  int registers = 0;  ///< A thread's.
  std::size_t sharedBytes = 0;
};

enum class Limiter { Warps, Registers, SharedMemory, Blocks };

/// "warps", "registers", "shared_memory" or "blocks".
std::string_view limiterName(Limiter limiter);

/// One resource, counted in warp slots, registers, bytes or block slots.
struct ResourceUse {
  std::int64_t capacity = 0;
  std::int64_t asked = 0;          ///< By one block.
  std::int64_t allotted = 0;       ///< To one block: what it asked for, with rounding and the driver's reserve.
  std::optional<int> blocks = {};  ///< How many this resource alone has room for; none if blocks do not use it.
};

struct Occupancy {
  int blocksPerSm = 0;
  int warpsPerSm = 0;
  double fraction = 0;
  Limiter limiter = Limiter::Warps;           ///< Of limits that tie, the first in the enumeration.
  std::array<ResourceUse, 4> resources = {};  ///< In the order of Limiter.

  const ResourceUse& use(Limiter resource) const { return resources[static_cast<int>(resource)]; }
};

/// Why not even one block can run.
enum class Refusal { ThreadsPerBlock, RegistersPerThread, SharedPerBlock, RegisterFile };

/// None when the launch can run.
std::optional<Refusal> refusalOf(const Architecture& sm, const LaunchResources& launch);

/// Throws InputError when not even one such block can run.
Occupancy theoreticalOccupancy(const Architecture& sm, const LaunchResources& launch);

/// A multiprocessor that holds no block: only the capacities are set.
Occupancy emptyOccupancy(const Architecture& sm);

}  // namespace isobar::profiler
