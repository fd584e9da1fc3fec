#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "engine/core/block_shape.h"

namespace isobar::engine {

struct BlockStamp;

/// What a block shape means for one GPU kernel.
struct LaunchPlan {
  std::int64_t blocks = 0;
  std::size_t sharedBytes = 0;  ///< Dynamic shared memory a block.
  std::string refusal;          ///< Why the kernel cannot take the shape, as a clause; empty when it can.
  bool isExcluded = false;      ///< The refusal is the kernel's own rule, so a search does not count the shape at all.
  int gridY = 1;                ///< `blocks` counts all three dimensions.
  int gridZ = 1;
};

/// Runs items [begin, end) on the calling thread. `scratch` is that thread's own, aligned to 128 bytes.
using TileFunction = void (*)(const void* arguments, std::int64_t begin, std::int64_t end, void* scratch);

/// Calls `pick` with the given width of vector register as a compile-time constant, to choose among the builds of a
/// source that isobar_vector_source compiles.
template <class Pick>
auto forVectorWidth([[maybe_unused]] int bytes, Pick pick) {
#ifdef __x86_64__
  if (bytes == 64) return pick(std::integral_constant<int, 64>());
  if (bytes == 32) return pick(std::integral_constant<int, 32>());
#endif
  return pick(std::integral_constant<int, 16>());
}

/// A kernel as its workload declares it. Every kernel takes one trivially copyable struct as its arguments.
struct KernelSpec {
  std::string name;        ///< As typed in `--block NAME=X`.
  std::string summary;     ///< One sentence for a tooltip.
  std::string itemName;    ///< Plural: "columns", "transforms".
  std::int64_t items = 0;  ///< Independent pieces of work in a launch.
  double bytes = 0;        ///< The least that one launch reads and writes.
  double flops = 0;        ///< Of one launch; 0 when not counted.
  bool tunable = true;     ///< False for helpers that are not part of a step.
  BlockShape defaultShape;
  /// What can be tuned. The executor adds the usual stops of x, and of y, where they are not declared.
  std::vector<Axis> axes;
  std::string sourceFile;    ///< Where a built-in kernel's formula is, from the repository's root,
  std::string sourceSymbol;  ///< and its name there.

  // CPU back ends.
  TileFunction tile = nullptr;
  std::size_t scratchBytes = 0;

  // CUDA back end.
  /// The __global__ function for a shape, or its cudaKernel_t. Throws CompileError.
  std::function<const void*(const BlockShape&)> code;
  /// The same, built to fill in one stamp a block.
  std::function<const void*(const BlockShape&, BlockStamp* stamps)> stampingCode;
  /// Set if `code` runs a compiler: compiles for many shapes at once, on every core.
  std::function<void(std::span<const BlockShape>)> precompile;
  bool fitsAnyBlock = false;       ///< Its code is built for each block, so one build's registers limit no other.
  bool takesArgumentList = false;  ///< Its launch argument is an array of pointers, one to each parameter.
  std::size_t argumentBytes = 0;   ///< Needed for Executor::launchTogether.
  bool usesY = false;
  std::function<LaunchPlan(const BlockShape&)> plan;
};

/// A kernel loaded on a device. Change its shape through Executor::setShape.
struct Kernel {
  KernelSpec spec;
  BlockShape shape;
  LaunchPlan plan;  ///< For `shape`; on a CPU, `blocks` counts tiles.

  // From the GPU's compiler, for `shape`.
  const void* function = nullptr;
  std::string symbol;  ///< The mangled name, as CUPTI reports it.
  int registers = 0;
  std::size_t staticSharedBytes = 0;
  int maxThreads = 0;
  std::size_t localBytes = 0;  ///< A thread's stack, where spilled registers go.
};

/// A knob of the built-in GPU kernels: the percentage of a multiprocessor's L1 memory asked for as shared memory.
inline constexpr const char* kCarveout = "carveout";
/// The knob of a kernel whose registers can be capped.
inline constexpr const char* kMaxRegisters = "max_registers";

}  // namespace isobar::engine
