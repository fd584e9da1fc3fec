#include "engine/exec/cuda_staging.h"

#include "engine/exec/cuda_check.h"

namespace isobar::engine {
namespace {

constexpr const char* kDoing = "fetching a field";

/// Its memory is stream-ordered, because cudaFree would wait for every kernel in the queue.
struct Staged {
  Staged() = default;
  Staged(const Staged&) = delete;
  ~Staged() {
    if (values) cudaFreeAsync(values, nullptr);
    if (ready) cudaEventDestroy(ready);
    if (stream) cudaStreamDestroy(stream);
  }

  void* values = nullptr;
  cudaEvent_t ready = nullptr;
  cudaStream_t stream = nullptr;
};

}  // namespace

Deferred setAsideOnGpu(int gpu, const float* from, std::size_t count) {
  const std::size_t bytes = count * sizeof(float);
  const auto staged = std::make_shared<Staged>();
  if (cudaMallocAsync(&staged->values, bytes, nullptr) != cudaSuccess) {
    cudaGetLastError();
    staged->values = nullptr;
    return {};
  }
  // Otherwise the pool hands its memory back to the system at every wait, and each record maps it afresh.
  cudaMemPool_t pool = nullptr;
  std::uint64_t kept = UINT64_MAX;
  checkCuda(cudaDeviceGetMemPool(&pool, gpu), kDoing);
  checkCuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept), kDoing);
  checkCuda(cudaMemcpyAsync(staged->values, from, bytes, cudaMemcpyDeviceToDevice), kDoing);
  checkCuda(cudaEventCreateWithFlags(&staged->ready, cudaEventDisableTiming), kDoing);
  checkCuda(cudaEventRecord(staged->ready), kDoing);
  return [staged, gpu, count, bytes] {
    std::vector<float> values(count);
    checkCuda(cudaSetDevice(gpu), kDoing);
    checkCuda(cudaEventSynchronize(staged->ready), kDoing);
    checkCuda(cudaStreamCreateWithFlags(&staged->stream, cudaStreamNonBlocking), kDoing);
    checkCuda(cudaMemcpyAsync(values.data(), staged->values, bytes, cudaMemcpyDeviceToHost, staged->stream), kDoing);
    checkCuda(cudaStreamSynchronize(staged->stream), kDoing);
    return values;
  };
}

}  // namespace isobar::engine
