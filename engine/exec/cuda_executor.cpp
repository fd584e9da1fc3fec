#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/exec/backends.h"
#include "engine/exec/cuda_check.h"
#include "engine/exec/cuda_graphs.h"
#include "engine/exec/cuda_helpers.h"
#include "engine/exec/cuda_staging.h"

namespace isobar::engine {
namespace {

constexpr int kOldestArchitecture = 75;

/// Work goes to the default stream, so a library such as cuFFT shares the queue without being told of it.
class CudaExecutor final : public Executor {
 public:
  explicit CudaExecutor(const Device& device) : Executor(device) {
    checkCuda(cudaSetDevice(device.index), "opening the GPU");
    checkCuda(cudaGetDeviceProperties(&limits_, device.index), "reading the GPU's limits");
    for (cudaEvent_t& event : events_) checkCuda(cudaEventCreate(&event), "making a timer");
  }
  ~CudaExecutor() override { std::ranges::for_each(events_, cudaEventDestroy); }

  std::size_t freeBytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    checkCuda(cudaMemGetInfo(&free, &total), "reading the free memory");
    return free;
  }

  Buffer reserve(std::size_t bytes) override {
    void* data = nullptr;
    checkCuda(cudaMalloc(&data, bytes), "allocating " + bytesText(bytes));
    Buffer buffer(data, bytes, [](void* pointer) { cudaFree(pointer); });
    checkCuda(cudaMemset(data, 0, bytes), "clearing memory");
    return buffer;
  }

  Buffer allocateOnHost(std::size_t bytes) override {
    void* data = nullptr;
    checkCuda(cudaHostAlloc(&data, bytes, cudaHostAllocMapped), "pinning " + bytesText(bytes));
    return {data, bytes, [](void* pointer) { cudaFreeHost(pointer); }};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    checkCuda(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying memory");
  }

  Deferred downloadLater(const float* from, std::size_t count) override {
    Deferred later = setAsideOnGpu(device().index, from, count);
    return later ? later : Executor::downloadLater(from, count);
  }

  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    checkCuda(cudaMemsetAsync(to, byte, bytes), "filling memory");
  }

  std::optional<std::size_t> firstDifference(const Comparison& comparison) override {
    if (difference_.bytes() == 0) difference_ = allocate(sizeof Comparison::kSame);
    fill(difference_.data(), 0xff, difference_.bytes());
    launchComparison(comparison, difference_.data<unsigned long long>());
    checkCuda(cudaGetLastError(), "comparing results");
    const unsigned long long offset = download(difference_.data<unsigned long long>(), 1).front();
    return offset == Comparison::kSame ? std::nullopt : std::optional<std::size_t>(offset);
  }

  double secondsPerCall(const std::function<void()>& work, int calls) override {
    launchDelay(10'000 + 4'000U * std::min(calls, 250));  // Otherwise a short kernel would be timed at the host's pace.
    checkCuda(cudaEventRecord(events_[0]), "timing kernels");
    for (int call = 0; call < calls; ++call) work();
    checkCuda(cudaEventRecord(events_[1]), "timing kernels");
    synchronize();
    float milliseconds = 0;
    checkCuda(cudaEventElapsedTime(&milliseconds, events_[0], events_[1]), "timing kernels");
    return 1e-3 * milliseconds / calls;
  }

  void launchTogether(const std::function<void()>& launches) override {
    isGathering_ = !isObserved();
    launches();
    if (std::exchange(isGathering_, false)) graphs_.launch();
  }

  void synchronize() override { checkCuda(cudaStreamSynchronize(nullptr), "running kernels"); }
  void mark() override { checkCuda(cudaEventRecord(events_[2]), "running kernels"); }
  void awaitMark() override { checkCuda(cudaEventSynchronize(events_[2]), "running kernels"); }

  LaunchPlan plan(const Kernel& kernel, const BlockShape& shape) const override {
    if (shape.x < 1 || shape.y < 1 || std::int64_t{shape.x} * shape.y > limits_.maxThreadsPerBlock) {
      return {.refusal = fmt::format("a block holds 1 to {} threads", limits_.maxThreadsPerBlock)};
    }
    if (shape.y > 1 && !kernel.spec.usesY) return {.refusal = "its blocks have one dimension"};
    LaunchPlan planned = kernel.spec.plan(shape);
    if (!planned.refusal.empty()) return planned;
    const std::size_t shared = planned.sharedBytes + kernel.staticSharedBytes;
    if (kernel.function && !kernel.spec.fitsAnyBlock && shape.threads() > kernel.maxThreads) {
      planned.refusal = fmt::format("at {} registers a thread, a block holds at most {} threads", kernel.registers,
                                    kernel.maxThreads);
    } else if (shared > limits_.sharedMemPerBlockOptin) {
      planned.refusal = fmt::format("it would need {} of shared memory and a block may have {}", bytesText(shared),
                                    bytesText(limits_.sharedMemPerBlockOptin));
    } else if (planned.blocks / planned.gridY / planned.gridZ > limits_.maxGridSize[0]
               || std::max(planned.gridY, planned.gridZ) > limits_.maxGridSize[1]) {
      planned.refusal = fmt::format("a grid is at most {} blocks along x and {} along y and z", limits_.maxGridSize[0],
                                    limits_.maxGridSize[1]);
    }
    return planned;
  }

 private:
  void load(Kernel& kernel) override {
    const std::string doing = "loading " + kernel.spec.name;
    kernel.function = kernel.spec.code(kernel.shape);
    cudaFuncAttributes attributes{};
    checkCuda(cudaFuncGetAttributes(&attributes, kernel.function), doing);
    const char* symbol = nullptr;
    checkCuda(cudaFuncGetName(&symbol, kernel.function), doing);
    kernel.symbol = symbol;
    kernel.registers = attributes.numRegs;
    kernel.staticSharedBytes = attributes.sharedSizeBytes;
    kernel.maxThreads = attributes.maxThreadsPerBlock;
    kernel.localBytes = attributes.localSizeBytes;
    const int dynamicLimit = static_cast<int>(limits_.sharedMemPerBlockOptin - attributes.sharedSizeBytes);
    checkCuda(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize, dynamicLimit), doing);
  }

  std::span<const ThreadSpan> run(const Kernel& kernel, const void* arguments, void* stream) override {
    isGathering_ ? graphs_.add(kernel, arguments) : launchOnGpu(kernel, arguments, static_cast<cudaStream_t>(stream));
    return {};
  }

  LaunchGraphs graphs_;
  bool isGathering_ = false;
  std::array<cudaEvent_t, 3> events_{};  // A timer's start and end, and the mark.
  Buffer difference_;
  cudaDeviceProp limits_{};
};

std::string explainNoGpu(cudaError_t status, const std::string& driverCuda) {
  constexpr int kMajor = CUDART_VERSION / 1000;
  constexpr int kOldestDriver = kMajor == 12 ? 525 : 580;
  if (driverCuda.empty()) return "No NVIDIA driver is installed, so there is no GPU to use.";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format(
        "The NVIDIA driver is too old: it supports CUDA {}, and this build needs CUDA {}; install driver {} or later.",
        driverCuda, kMajor, kOldestDriver);
  }
  if (status == cudaErrorSystemDriverMismatch)
    return "The NVIDIA driver's library and kernel module differ in version; restart the computer.";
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
    checkCuda(cudaGetDeviceProperties(&card, index), "listing the GPUs");
    if (10 * card.major + card.minor < kOldestArchitecture) continue;
    list.devices.push_back({card.name, Backend::Cuda, index, card.multiProcessorCount, card.major, card.minor,
                            card.totalGlobalMem, card.maxThreadsPerMultiProcessor, card.maxBlocksPerMultiProcessor,
                            card.sharedMemPerMultiprocessor});
  }
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver > 0) list.driverCuda = fmt::format("{}.{}", driver / 1000, driver % 1000 / 10);
  if (list.devices.empty()) list.whyNoGpu = explainNoGpu(status, list.driverCuda);
  return list;
}

}  // namespace isobar::engine
