#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace isobar::engine {

/// Threads in a block on a GPU. On a CPU, x is the tile size in items and y is 1.
struct BlockShape {
  int x = 1;
  int y = 1;

  int threads() const { return x * y; }
  bool operator==(const BlockShape&) const = default;
};

/// "256" or "8x16".
std::string shapeText(BlockShape shape);

/// What a block shape means for one GPU kernel.
struct LaunchPlan {
  std::int64_t blocks = 0;
  std::size_t sharedBytes = 0;  ///< Dynamic shared memory a block.
  std::string refusal;          ///< Why the kernel cannot take the shape, as a clause; empty when it can.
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

  // CPU back ends.
  TileFunction tile = nullptr;
  std::size_t scratchBytes = 0;

  // CUDA back end.
  const void* function = nullptr;  ///< The address of a __global__ function.
  bool usesY = false;
  std::function<LaunchPlan(BlockShape)> plan;
};

/// A kernel loaded on a device. Change its shape through Executor::setShape.
struct Kernel {
  KernelSpec spec;
  BlockShape shape;
  LaunchPlan plan;  ///< For `shape`; on a CPU, `blocks` counts tiles.

  // From the GPU's compiler.
  std::string symbol;  ///< The mangled name, as CUPTI reports it.
  int registers = 0;
  std::size_t staticSharedBytes = 0;
  int maxThreads = 0;
};

}  // namespace isobar::engine
