// Launches as many kernels as its argument says, in graphs of a thousand, after a few of everything else.

#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <cstdlib>

__global__ void plainStep(int* count) { atomicAdd(count, 1); }
__global__ void graphStep(int* count) { atomicAdd(count, 1); }

int main(int argc, char** argv) {
  nvtxRangePushA("before CUDA");
  int* count = nullptr;
  cudaStream_t stream = nullptr;
  cudaMalloc(&count, sizeof(int));
  cudaStreamCreate(&stream);
  cudaMemsetAsync(count, 0, sizeof(int), stream);
  for (int launch = 0; launch < 5; ++launch) plainStep<<<1, 1, 0, stream>>>(count);
  nvtxRangePop();

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int node = 0; node < 1000; ++node) graphStep<<<1, 1, 0, stream>>>(count);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph);
  for (int left = argc > 1 ? std::atoi(argv[1]) : 0; left > 0; left -= 1000) cudaGraphLaunch(ready, stream);
  int launches = 0;
  const cudaError_t error = cudaMemcpy(&launches, count, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d launches\n", launches);
  return error == cudaSuccess ? 0 : 1;
}
