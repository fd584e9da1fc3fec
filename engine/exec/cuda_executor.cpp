#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/exec/backends.h"

namespace isobar::engine {
namespace {

constexpr int kOldestArchitecture = 75;

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw RunError(fmt::format("CUDA failed while {}: {}.", doing, cudaGetErrorString(status)));
}

/// Work goes to the default stream, so a library such as cuFFT shares the queue without being told of it.
class CudaExecutor final : public Executor {
 public:
  explicit CudaExecutor(const Device& device) : Executor(device) {
    check(cudaSetDevice(device.index), "opening the GPU");
    check(cudaGetDeviceProperties(&limits_, device.index), "reading the GPU's limits");
  }

  std::size_t freeBytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "reading the free memory");
    return free;
  }

  Buffer allocate(std::size_t bytes) override {
    void* data = nullptr;
    check(cudaMalloc(&data, bytes), "allocating " + bytesText(bytes));
    Buffer buffer(data, bytes, [](void* pointer) { cudaFree(pointer); });
    check(cudaMemset(data, 0, bytes), "clearing memory");
    return buffer;
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying memory");
  }

  void synchronize() override { check(cudaStreamSynchronize(nullptr), "running kernels"); }

  LaunchPlan plan(const Kernel& kernel, BlockShape shape) const override {
    if (shape.x < 1 || shape.y < 1 || std::int64_t{shape.x} * shape.y > limits_.maxThreadsPerBlock) {
      return {.refusal = fmt::format("a block holds 1 to {} threads", limits_.maxThreadsPerBlock)};
    }
    if (shape.y > 1 && !kernel.spec.usesY) return {.refusal = "its blocks have one dimension"};
    LaunchPlan planned = kernel.spec.plan(shape);
    if (!planned.refusal.empty()) return planned;
    const std::size_t shared = planned.sharedBytes + kernel.staticSharedBytes;
    if (shape.threads() > kernel.maxThreads) {
      planned.refusal = fmt::format("at {} registers a thread, a block holds at most {} threads", kernel.registers,
                                    kernel.maxThreads);
    } else if (shared > limits_.sharedMemPerBlockOptin) {
      planned.refusal = fmt::format("it would need {} of shared memory and a block may have {}", bytesText(shared),
                                    bytesText(limits_.sharedMemPerBlockOptin));
    } else if (planned.blocks > limits_.maxGridSize[0]) {
      planned.refusal = fmt::format("it would need more than the {} blocks of a grid", limits_.maxGridSize[0]);
    }
    return planned;
  }

 private:
  void load(Kernel& kernel) override {
    const std::string doing = "loading " + kernel.spec.name;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel.spec.function), doing);
    const char* symbol = nullptr;
    check(cudaFuncGetName(&symbol, kernel.spec.function), doing);
    kernel.symbol = symbol;
    kernel.registers = attributes.numRegs;
    kernel.staticSharedBytes = attributes.sharedSizeBytes;
    kernel.maxThreads = attributes.maxThreadsPerBlock;
    const int dynamicLimit = static_cast<int>(limits_.sharedMemPerBlockOptin - attributes.sharedSizeBytes);
    check(cudaFuncSetAttribute(kernel.spec.function, cudaFuncAttributeMaxDynamicSharedMemorySize, dynamicLimit), doing);
  }

  std::span<const ThreadSpan> run(const Kernel& kernel, const void* arguments) override {
    void* parameter = const_cast<void*>(arguments);
    const cudaError_t status =
        cudaLaunchKernel(kernel.spec.function, dim3(kernel.plan.blocks), dim3(kernel.shape.x, kernel.shape.y),
                         &parameter, kernel.plan.sharedBytes, nullptr);
    if (status != cudaSuccess) check(status, "launching " + kernel.spec.name);
    return {};
  }

  cudaDeviceProp limits_{};
};

std::string explainNoGpu(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "No NVIDIA driver is installed, so there is no GPU to use.";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format("The NVIDIA driver supports CUDA {}.{}, and this build needs CUDA {}; update the driver.",
                       driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
  }
  if (status == cudaSuccess) return "No GPU has compute capability 7.5 or later.";
  return fmt::format("CUDA finds no GPU: {}.", cudaGetErrorString(status));
}

}  // namespace

std::unique_ptr<Executor> makeCudaExecutor(const Device& device) { return std::make_unique<CudaExecutor>(device); }

DeviceList findCudaDevices() {
  DeviceList list;
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  for (int index = 0; status == cudaSuccess && index < count; ++index) {
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, index), "listing the GPUs");
    if (10 * card.major + card.minor < kOldestArchitecture) continue;
    list.devices.push_back({card.name, Backend::Cuda, index, card.multiProcessorCount, card.major, card.minor,
                            card.totalGlobalMem, card.maxThreadsPerMultiProcessor, card.maxBlocksPerMultiProcessor,
                            card.sharedMemPerMultiprocessor});
  }
  if (list.devices.empty()) list.whyNoGpu = explainNoGpu(status);
  return list;
}

}  // namespace isobar::engine
