// A matrix transpose through a shared-memory tile, so that both the reads and the writes are coalesced.
// PAD = 1 staggers the tile's rows across the banks; with PAD = 0, reading a column of it is one long conflict.

__global__ void transpose(float* out, const float* in, int n) {
  __shared__ float tile[TILE][TILE + PAD];
  const int left = blockIdx.x * TILE;
  const int top = blockIdx.y * TILE;
#pragma unroll
  for (int row = 0; row < TILE; row += block_y) {
#pragma unroll
    for (int column = 0; column < TILE; column += block_x) {
      const int y = row + threadIdx.y;
      const int x = column + threadIdx.x;
      if (top + y < n && left + x < n) tile[y][x] = in[size_t(top + y) * n + left + x];
    }
  }
  __syncthreads();
#pragma unroll
  for (int row = 0; row < TILE; row += block_y) {
#pragma unroll
    for (int column = 0; column < TILE; column += block_x) {
      const int y = row + threadIdx.y;
      const int x = column + threadIdx.x;
      if (left + y < n && top + x < n) out[size_t(left + y) * n + top + x] = tile[x][y];
    }
  }
}

__global__ void plainTranspose(float* out, const float* in, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) out[size_t(x) * n + y] = in[size_t(y) * n + x];
}
