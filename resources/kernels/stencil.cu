// One explicit step of the heat equation on a periodic grid. Each thread walks down Rows rows and keeps the values
// above and below it in registers.

struct Grid {
  int width;
  int height;
  float rate;
};

template <int Rows>
__global__ void stencil(float* __restrict__ next, const float* __restrict__ now, Grid grid) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int firstRow = (blockIdx.y * blockDim.y + threadIdx.y) * Rows;
  if (x >= grid.width || firstRow >= grid.height) return;
  const int left = x == 0 ? grid.width - 1 : x - 1;
  const int right = x + 1 == grid.width ? 0 : x + 1;

  float above = now[size_t(firstRow == 0 ? grid.height - 1 : firstRow - 1) * grid.width + x];
  float here = now[size_t(firstRow) * grid.width + x];
#pragma unroll
  for (int step = 0; step < Rows; ++step) {
    const int y = firstRow + step;
    if (y >= grid.height) return;
    const float* row = now + size_t(y) * grid.width;
    const float below = now[size_t(y + 1 == grid.height ? 0 : y + 1) * grid.width + x];
    next[size_t(y) * grid.width + x] = here + grid.rate * (row[left] + row[right] + above + below - 4 * here);
    above = here;
    here = below;
  }
}
