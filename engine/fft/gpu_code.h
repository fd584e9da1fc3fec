#pragma once

// Where a plan's GPU kernels come from.

#include "engine/exec/kernel.h"
#include "engine/exec/nvrtc.h"
#include "engine/fft/planner.h"

namespace isobar::engine::fft {

struct PlanCode {
  std::string cubin;
  std::string symbol;
  std::string log;  ///< The assembler's figures; empty if the code came from the cache.
};

/// Compiles a step's kernel, unless the user's cache has it. It needs no GPU. Throws RunError.
PlanCode compilePlan(const StepPlan& plan, const Target& target, int ordinal, bool stamps);

/// Gives each kernel its code, its usual shape and its launch plan. The items of a pass must be its lines.
void describePlannedKernels(const std::vector<StepPlan>& plans, const Target& target, std::span<KernelSpec> specs);

/// The same for the kernel that is built ahead of time, whose items are transforms.
template <class Real>
void describePrebuiltKernel(int length, KernelSpec& spec);

}  // namespace isobar::engine::fft
