#pragma once

// Where a plan's GPU kernels come from.

#include "engine/exec/kernel.h"
#include "engine/exec/nvrtc.h"
#include "engine/fft/planner.h"

namespace isobar::engine::fft {

struct PlanCode {
  std::string cubin;
  std::vector<std::string> symbols;  ///< One for each plan.
  std::string log;                   ///< The assembler's figures; empty if the code came from the cache.
};

/// Compiles for an architecture such as 90, unless the user's cache has the code. It needs no GPU. Throws RunError.
PlanCode compilePlans(const std::vector<StepPlan>& plans, int realBytes, int architecture, bool stamps);

BlockShape usualBlock(const StepPlan& plan);
LaunchPlan launchOf(const StepPlan& plan, std::int64_t lines, int realBytes, int threads);

/// Gives each kernel its code, its usual shape and its launch plan. The items of a pass must be its lines.
void describePlannedKernels(const std::vector<StepPlan>& plans, int realBytes, int architecture,
                            std::span<KernelSpec> specs);

/// The same for the kernel that is built ahead of time, whose items are transforms.
template <class Real>
void describePrebuiltKernel(int length, KernelSpec& spec);

}  // namespace isobar::engine::fft
