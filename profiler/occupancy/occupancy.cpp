#include "profiler/occupancy/occupancy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

using engine::InputError;

constexpr int kWarpSize = 32;
constexpr std::size_t kKiB = 1024;

constexpr auto kArchitectures = std::to_array<Architecture>({
    {1, 0, 24, 8, 8192, 256, 2, 124, 16 * kKiB, 512},
    {1, 3, 32, 8, 16384, 512, 2, 124, 16 * kKiB, 512},
    {2, 0, 48, 8, 32768, 64, 2, 63, 48 * kKiB, 128},
    {3, 5, 64, 16, 65536, 256, 4, 255, 48 * kKiB, 256},
    {5, 2, 64, 32, 65536, 256, 4, 255, 96 * kKiB, 256},
    {6, 1, 64, 32, 65536, 256, 4, 255, 96 * kKiB, 256},
    {7, 0, 64, 32, 65536, 256, 4, 255, 96 * kKiB, 256},
    {7, 5, 32, 16, 65536, 256, 4, 255, 64 * kKiB, 256},
    {8, 0, 64, 32, 65536, 256, 4, 255, 164 * kKiB, 128},
    {8, 6, 48, 16, 65536, 256, 4, 255, 100 * kKiB, 128},
    {8, 9, 48, 24, 65536, 256, 4, 255, 100 * kKiB, 128},
    {9, 0, 64, 32, 65536, 256, 4, 255, 228 * kKiB, 128},
    {10, 0, 64, 32, 65536, 256, 4, 255, 228 * kKiB, 128},
    {12, 0, 48, 24, 65536, 256, 4, 255, 100 * kKiB, 128},
});

template <class Number>
Number roundUp(Number value, Number unit) {
  return (value + unit - 1) / unit * unit;
}

int blocksByRegisters(const Architecture& sm, int warps, int registers) {
  if (sm.major == 1) {
    return sm.registers / roundUp(roundUp(warps, sm.warpGranularity) * kWarpSize * registers, sm.registerUnit);
  }
  const int warpsThatFit = sm.registers / roundUp(kWarpSize * registers, sm.registerUnit);
  return warpsThatFit / sm.warpGranularity * sm.warpGranularity / warps;
}

void requireLegal(const Architecture& sm, const LaunchResources& launch) {
  const auto refuse = [&](const std::string& limit, auto given) {
    throw InputError(fmt::format("On compute capability {} {}, not {}.", sm.name(), limit, given));
  };
  if (launch.threads < 1 || launch.threads > sm.threadsPerBlock()) {
    refuse(fmt::format("a block holds 1 to {} threads", sm.threadsPerBlock()), launch.threads);
  }
  if (launch.registers < 0 || launch.registers > sm.registersPerThread) {
    refuse(fmt::format("a thread has 0 to {} registers", sm.registersPerThread), launch.registers);
  }
  // Before Volta, one block could not have more than 48 KiB however much the multiprocessor had.
  const std::size_t most =
      sm.major < 7 ? std::min(sm.sharedBytes, 48 * kKiB) : sm.sharedBytes - sm.reservedSharedBytes();
  if (launch.sharedBytes > most)
    refuse(fmt::format("a block has at most {} bytes of shared memory", most), launch.sharedBytes);
}

}  // namespace

std::span<const Architecture> architectures() { return kArchitectures; }

const Architecture& architecture(std::string_view name) {
  std::vector<std::string> known;
  for (const Architecture& sm : kArchitectures) {
    const std::string digits = std::to_string(10 * sm.major + sm.minor);
    if (name == sm.name() || name == digits || name == "sm_" + digits) return sm;
    known.push_back(sm.name());
  }
  throw InputError(
      fmt::format("Compute capability '{}' is not known; choose one of {}.", name, fmt::join(known, ", ")));
}

std::string_view limiterName(Limiter limiter) {
  return std::array{"warps", "registers", "shared_memory", "blocks"}[static_cast<int>(limiter)];
}

Occupancy theoreticalOccupancy(const Architecture& sm, const LaunchResources& launch) {
  requireLegal(sm, launch);
  const int warps = roundUp(launch.threads, kWarpSize) / kWarpSize;
  const std::size_t shared = roundUp(launch.sharedBytes + sm.reservedSharedBytes(), sm.sharedUnit);
  const int unlimited = sm.blocks + 1;
  const std::array limits{sm.warps / warps,
                          launch.registers > 0 ? blocksByRegisters(sm, warps, launch.registers) : unlimited,
                          shared > 0 ? static_cast<int>(sm.sharedBytes / shared) : unlimited, sm.blocks};
  const auto* tightest = std::ranges::min_element(limits);
  if (*tightest == 0) {
    throw InputError(
        fmt::format("On compute capability {} a block of {} threads at {} registers each does not fit in "
                    "the multiprocessor's {} registers.",
                    sm.name(), launch.threads, launch.registers, sm.registers));
  }
  return {*tightest, *tightest * warps, static_cast<double>(*tightest * warps) / sm.warps,
          static_cast<Limiter>(tightest - limits.begin())};
}

}  // namespace isobar::profiler
