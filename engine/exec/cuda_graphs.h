#pragma once

#include <cuda_runtime_api.h>

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "engine/exec/kernel.h"

namespace isobar::engine {

/// Queues one launch. With `isEager`, its blocks may be placed while the kernel before it is finishing.
void launchOnGpu(const Kernel& kernel, const void* arguments, cudaStream_t stream = nullptr, bool isEager = false);

/// Gathers launches and queues them together. A sequence that comes a second time, with the same shapes and arguments,
/// becomes a CUDA graph, so a changed shape needs no notice and a shape that is tried once costs no graph.
class LaunchGraphs {
 public:
  /// The kernel must stay as it is until `launch`.
  void add(const Kernel& kernel, const void* arguments);
  void launch();

 private:
  struct Sequence {
    std::string signature;
    std::shared_ptr<CUgraphExec_st> graph;
  };
  using Launches = std::vector<std::pair<const Kernel*, std::string>>;

  static std::shared_ptr<CUgraphExec_st> graphOf(const Launches& launches);

  Launches gathered_;
  std::deque<Sequence> recent_;
};

}  // namespace isobar::engine
