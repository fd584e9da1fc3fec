#include "engine/exec/cuda_graphs.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/core/text.h"
#include "engine/exec/cuda_check.h"

namespace isobar::engine {
namespace {

constexpr std::size_t kSequencesKept = 4;

int carveoutOf(const Kernel& kernel) {
  const auto knob = kernel.shape.knobs.find(kCarveout);
  return knob == kernel.shape.knobs.end() ? cudaSharedmemCarveoutDefault : parseNumber<int>(knob->second).value_or(-1);
}

/// The carve-out belongs to the function, in the whole process, rather than to a launch.
void applyCarveout(const Kernel& kernel) {
  static std::map<const void*, int> applied;
  const int wanted = carveoutOf(kernel);
  if (std::exchange(applied.try_emplace(kernel.function, cudaSharedmemCarveoutDefault).first->second, wanted) == wanted)
    return;
  checkCuda(cudaFuncSetAttribute(kernel.function, cudaFuncAttributePreferredSharedMemoryCarveout, wanted),
            "setting the carve-out");
}

/// Code that was compiled for an older generation lacks the instruction that waits.
bool awaitsEarlierKernel(const Kernel& kernel) {
  cudaFuncAttributes attributes{};
  checkCuda(cudaFuncGetAttributes(&attributes, kernel.function), "building a graph");
  return attributes.ptxVersion >= 90;
}

}  // namespace

void launchOnGpu(const Kernel& kernel, const void* arguments, cudaStream_t stream, bool isEager) {
  applyCarveout(kernel);
  const LaunchPlan& plan = kernel.plan;
  cudaLaunchAttribute eager{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  eager.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(plan.blocks / plan.gridY / plan.gridZ, plan.gridY, plan.gridZ),
                                  dim3(kernel.shape.x, kernel.shape.y),
                                  plan.sharedBytes,
                                  stream,
                                  &eager,
                                  isEager ? 1U : 0U};
  void* only = const_cast<void*>(arguments);
  const cudaError_t status =
      cudaLaunchKernelExC(&config, kernel.function, kernel.spec.takesArgumentList ? static_cast<void**>(only) : &only);
  if (status != cudaSuccess) checkCuda(status, "launching " + kernel.spec.name);
}

void LaunchGraphs::add(const Kernel& kernel, const void* arguments) {
  gathered_.emplace_back(&kernel, std::string(static_cast<const char*>(arguments), kernel.spec.argumentBytes));
}

void LaunchGraphs::launch() {
  const Launches launches = std::exchange(gathered_, {});
  std::string signature;
  for (const auto& [kernel, arguments] : launches) {
    const std::array<std::intptr_t, 4> shape{reinterpret_cast<std::intptr_t>(kernel->function), kernel->shape.x,
                                             kernel->shape.y, carveoutOf(*kernel)};
    signature.append(reinterpret_cast<const char*>(shape.data()), sizeof shape).append(arguments);
  }
  const auto known = std::ranges::find(recent_, signature, &Sequence::signature);
  if (known != recent_.end()) {
    if (!known->graph) known->graph = graphOf(launches);
    return checkCuda(cudaGraphLaunch(known->graph.get(), nullptr), "launching a graph");
  }
  if (recent_.size() == kSequencesKept) recent_.pop_front();
  recent_.push_back({std::move(signature)});
  for (const auto& [kernel, arguments] : launches) launchOnGpu(*kernel, arguments.data());
}

std::shared_ptr<CUgraphExec_st> LaunchGraphs::graphOf(const Launches& launches) {
  constexpr const char* kDoing = "building a graph";
  cudaStream_t stream = nullptr;  // The default stream cannot be captured.
  checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), kDoing);
  const std::shared_ptr<CUstream_st> ownedStream(stream, cudaStreamDestroy);
  checkCuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), kDoing);
  for (const auto& [kernel, arguments] : launches)
    launchOnGpu(*kernel, arguments.data(), stream, awaitsEarlierKernel(*kernel));
  cudaGraph_t graph = nullptr;
  checkCuda(cudaStreamEndCapture(stream, &graph), kDoing);
  const std::shared_ptr<CUgraph_st> ownedGraph(graph, cudaGraphDestroy);
  cudaGraphExec_t ready = nullptr;
  checkCuda(cudaGraphInstantiate(&ready, graph), kDoing);
  return {ready, cudaGraphExecDestroy};
}

}  // namespace isobar::engine
