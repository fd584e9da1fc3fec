#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "engine/core/error.h"

namespace isobar::engine {

/// Throws RunError unless the call succeeded. `doing` completes "CUDA failed while ...".
inline void checkCuda(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw RunError("CUDA failed while " + std::string(doing) + ": " + cudaGetErrorString(status) + ".");
}

}  // namespace isobar::engine
