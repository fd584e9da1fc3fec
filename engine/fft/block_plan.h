#pragma once

// How a GPU's blocks go about a pass: their size, and the padding that keeps their threads off each other's banks.

#include <cstdint>

#include "engine/fft/line_plan.h"

namespace isobar::engine::fft {

/// Fills in `block` and the pitches, for a pass whose strides are settled.
StepPlan inBlocks(StepPlan plan, const Target& target);

/// The same pass, and so the same tables, for blocks of another size.
StepPlan withThreads(StepPlan plan, int threads, const Target& target);

inline std::int64_t blocksFor(const StepPlan& plan, std::int64_t lines) {
  return (lines + plan.block.lines - 1) / plan.block.lines * plan.block.cluster;
}

/// The blocks that should share a multiprocessor, which bounds their registers.
int residentBlocks(const StepPlan& plan, const Target& target);

/// How many turns the banks take over a pass's accesses to shared memory, as a multiple of the fewest.
double bankTurns(const StepPlan& plan, const Target& target);

}  // namespace isobar::engine::fft
