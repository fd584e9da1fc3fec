// The sum of each row of a matrix. A block takes a piece of a row, adds within each warp by shuffles and across
// warps through dynamic shared memory, and adds its part to the row's total.

__global__ void sumRows(float* totals, const float* values, int length) {
  extern __shared__ float perWarp[];
  const float* row = values + size_t(blockIdx.y) * length;
  float sum = 0;
#pragma unroll
  for (int item = 0; item < ITEMS; ++item) {
    const int i = (blockIdx.x * ITEMS + item) * blockDim.x + threadIdx.x;
    if (i < length) sum += row[i];
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) perWarp[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < blockDim.x / 32; ++warp) sum += perWarp[warp];
  atomicAdd(&totals[blockIdx.y], sum);
}
