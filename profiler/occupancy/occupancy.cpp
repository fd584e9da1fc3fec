#include "profiler/occupancy/occupancy.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "engine/core/error.h"

namespace isobar::profiler {
namespace {

template <class Number>
Number roundUp(Number value, Number unit) {
  return (value + unit - 1) / unit * unit;
}

int warpsOf(const Architecture& sm, const LaunchResources& launch) {
  return roundUp(launch.threads, sm.warpSize) / sm.warpSize;
}

/// A resource from which blocks take equal shares until too little is left.
ResourceUse pooled(std::int64_t capacity, std::int64_t asked, std::int64_t allotted) {
  ResourceUse use{capacity, asked, allotted};
  if (allotted > 0) use.blocks = static_cast<int>(capacity / allotted);
  return use;
}

ResourceUse registerUse(const Architecture& sm, const LaunchResources& launch) {
  const int warps = warpsOf(sm, launch);
  const int asked = launch.threads * launch.registers;
  const int ofWarp = sm.warpSize * launch.registers;
  if (sm.major == 1 || asked == 0) {
    return pooled(sm.registers, asked, roundUp(roundUp(warps, sm.warpGranularity) * ofWarp, sm.registerUnit));
  }
  const int allottedToWarp = roundUp(ofWarp, sm.registerUnit);
  const int warpsThatFit = sm.registers / allottedToWarp / sm.warpGranularity * sm.warpGranularity;
  return {sm.registers, asked, warps * allottedToWarp, warpsThatFit / warps};
}

ResourceUse sharedUse(const Architecture& sm, const LaunchResources& launch) {
  return pooled(sm.sharedBytes, launch.sharedBytes,
                roundUp(launch.sharedBytes + sm.reservedSharedBytes(), sm.sharedUnit));
}

/// AMD's cap is its number of barriers, and a workgroup of one wave needs none.
int blockSlots(const Architecture& sm, int warps) { return sm.isAmd() && warps == 1 ? sm.warps : sm.blocks; }

std::string refusalClause(const Architecture& sm, const LaunchResources& launch, Refusal refusal) {
  const char* block = sm.isAmd() ? "workgroup" : "block";
  const char* registers = sm.isAmd() ? "VGPRs" : "registers";
  switch (refusal) {
    case Refusal::ThreadsPerBlock:
      return fmt::format("a {} holds 1 to {} threads, not {}", block, sm.threadsPerBlock(), launch.threads);
    case Refusal::RegistersPerThread:
      return fmt::format("a thread has 0 to {} {}, not {}", sm.registersPerThread, registers, launch.registers);
    case Refusal::SharedPerBlock:
      return fmt::format("a {} has at most {} bytes of {}, not {}", block, sm.sharedBytesPerBlock(),
                         sm.isAmd() ? "LDS" : "shared memory", launch.sharedBytes);
    case Refusal::RegisterFile:
      break;
  }
  return fmt::format("a {} of {} threads at {} {} each does not fit in the file of {} {}", block, launch.threads,
                     launch.registers, registers, sm.registers, registers);
}

}  // namespace

std::string_view limiterName(Limiter limiter) {
  return std::array{"warps", "registers", "shared_memory", "blocks"}[static_cast<int>(limiter)];
}

std::optional<Refusal> refusalOf(const Architecture& sm, const LaunchResources& launch) {
  if (launch.threads < 1 || launch.threads > sm.threadsPerBlock()) return Refusal::ThreadsPerBlock;
  if (launch.registers < 0 || launch.registers > sm.registersPerThread) return Refusal::RegistersPerThread;
  if (launch.sharedBytes > sm.sharedBytesPerBlock()) return Refusal::SharedPerBlock;
  if (registerUse(sm, launch).blocks == 0) return Refusal::RegisterFile;
  return std::nullopt;
}

Occupancy theoreticalOccupancy(const Architecture& sm, const LaunchResources& launch) {
  if (const std::optional<Refusal> refusal = refusalOf(sm, launch)) {
    throw engine::InputError(fmt::format("On {} {}.", sm.title(), refusalClause(sm, launch, *refusal)));
  }
  const int warps = warpsOf(sm, launch);
  const std::array resources{pooled(sm.warps, warps, warps), registerUse(sm, launch), sharedUse(sm, launch),
                             pooled(blockSlots(sm, warps), 1, 1)};
  const auto room = [](const ResourceUse& use) { return use.blocks.value_or(std::numeric_limits<int>::max()); };
  const auto* tightest = std::ranges::min_element(resources, {}, room);
  const int blocks = room(*tightest);
  return {blocks, blocks * warps, static_cast<double>(blocks * warps) / sm.warps,
          static_cast<Limiter>(tightest - resources.begin()), resources};
}

Occupancy emptyOccupancy(const Architecture& sm) {
  return {.resources = {pooled(sm.warps, 0, 0), pooled(sm.registers, 0, 0), pooled(sm.sharedBytes, 0, 0),
                        pooled(sm.blocks, 0, 0)}};
}

}  // namespace isobar::profiler
