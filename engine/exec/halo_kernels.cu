#include "engine/exec/halo_view.h"

namespace isobar::engine {

template <bool Packs>
__global__ void moveHalo(const __grid_constant__ HaloView view) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread / kHaloLanes < view.count) view.move<Packs>(thread / kHaloLanes, thread % kHaloLanes, kHaloLanes);
}

const void* haloKernel(bool packs) { return reinterpret_cast<const void*>(packs ? moveHalo<true> : moveHalo<false>); }

}  // namespace isobar::engine
