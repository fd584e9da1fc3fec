#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>

#include "engine/exec/cuda_check.h"
#include "engine/exec/executor.h"
#include "engine/transfer/memory_kind.h"

namespace isobar::engine::transfer {

inline constexpr const char* kMoving = "moving memory";

using Stream = std::shared_ptr<CUstream_st>;
using Event = std::shared_ptr<CUevent_st>;

/// With no flags, its work and the default stream's wait for each other.
inline Stream makeStream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  checkCuda(cudaStreamCreateWithFlags(&stream, flags), "making a stream");
  return {stream, cudaStreamDestroy};
}

inline Event makeEvent() {
  cudaEvent_t event = nullptr;
  checkCuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  return {event, cudaEventDestroy};
}

/// Every page has been touched.
inline Buffer allocateHost(Executor& gpu, Memory memory, std::size_t bytes) {
  if (memory == Memory::Pinned || memory == Memory::Mapped) return gpu.allocateOnHost(bytes);
  void* data = nullptr;
  if (posix_memalign(&data, 4096, bytes) != 0) throw std::bad_alloc();
  std::memset(data, 0xff, bytes);
  if (memory != Memory::Registered) return {data, bytes, std::free};
  Buffer buffer(data, bytes, [](void* pointer) {
    cudaHostUnregister(pointer);
    std::free(pointer);
  });
  checkCuda(cudaHostRegister(data, bytes, cudaHostRegisterDefault), "registering memory");
  return buffer;
}

}  // namespace isobar::engine::transfer
