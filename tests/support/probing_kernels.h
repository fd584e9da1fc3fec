#pragma once

// Sources of k(out, in, n), for blocks of 256 threads and 1 KiB of dynamic shared memory. MODE picks what it does.

namespace isobar::tests {

/// Every mode doubles its input, by way of another kind of memory. They need compute capability 8.0.
inline constexpr int kLawfulModes = 17;
inline constexpr const char* kLawfulKernel = R"cu(
#if MODE == 9
#include <cuda_pipeline.h>
#elif MODE == 10
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#elif MODE == 11
#include <mma.h>
#elif MODE == 12
#include <cuda/barrier>
#endif
struct Size { int n; };
__device__ float low[4] = {2, 2, 2, 2};
__constant__ float factors[4] = {2, 2, 2, 2};
extern __shared__ float dynamic[];
template <class T> __device__ __noinline__ T fetch(const T* from, int i) { return from[i]; }
__device__ __noinline__ float descend(const float* from, int depth) {
  const float own[2] = {*from, 0};
  return depth == 0 ? *from : descend(own, depth - 1) + fetch(own, 1);
}
struct Reader { __device__ virtual float read(const float* from) const { return 0; } };
struct Doubler : Reader { __device__ float read(const float* from) const override { return 2 * *from; } };
__device__ __noinline__ float through(const Reader& reader, const float* from) { return reader.read(from); }

__global__ void
#if MODE == 14 && __CUDA_ARCH__ >= 900
__cluster_dims__(2)
#endif
k(float* out, const float* in, const __grid_constant__ Size size) {
  __shared__ __align__(32) float tile[256];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t, zero = size.n >> 30;
  float x = in[i], own[8], result = 2 * x;
  tile[255 - t] = dynamic[255 - t] = x;
  for (float& value : own) value = x;
  __syncthreads();
#if MODE == 1
  result = tile[255 - t] + dynamic[255 - t];
#elif MODE == 2
  own[t % 8] *= 2;
  result = own[(t + zero) % 8];
#elif MODE == 3
  result = x * (low[t % 4] + factors[t % 4] + low[3] + factors[3]) / 4;
#elif MODE == 4
  result = (fetch(in, i) + fetch(tile, 255 - t) + (fetch(dynamic, 255 - t) + fetch(own, 7))) * fetch(low, 3) * fetch(factors, 3) / 8;
  result += fetch(&size.n, zero) - size.n;
#elif MODE == 5
  if (t == 0) {
    float* block = new float[3];
    block[2] = x;
    result = 2 * fetch(block, 2);
    delete[] block;
  }
#elif MODE == 6
  if (x < 0) printf("%s; {%f}\n", "negative", x);
  assert(x >= 0);
  if (sinf(1e9f * x) + sin(1e30 * x) > 2) __trap();
#elif MODE == 7
  const Doubler doubler;
  result = through(doubler, in + i) / 2 + descend(in + i, 3 + zero);
#elif MODE == 8
  asm volatile("{ .reg .pred no; .reg .b64 low; setp.ne.s32 no, %2, 0; add.s64 low, %1, 4; // [not; this]\n"
               "@no ld.global.f32 %0, [%3]; @!no ld.global.L1::evict_last.f32 %0, [low + -4]; }"
               : "=f"(x) : "l"(in + i), "r"(zero), "l"(in + (1 << 18)));
  result = x + (&reinterpret_cast<const float4*>(in)[i / 4].x)[i % 4] + 0 * reinterpret_cast<const float4*>(in)[i / 4].w;
#elif MODE == 9
  __pipeline_memcpy_async(tile + t, in + i, 4);
  __pipeline_memcpy_async(dynamic + t, in + (1 << 18), 4, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  result = 2 * tile[t] + dynamic[t];
#elif MODE == 10
  namespace cg = cooperative_groups;
  result *= cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), 1, cg::plus<int>()) / 64;
#elif MODE == 11
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> part;
  load_matrix_sync(part, in + i - t, 16, mem_row_major);
  if (t < 32) store_matrix_sync(dynamic, part, 16, mem_row_major);
  __syncthreads();
  unsigned row;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(row) : "r"(unsigned(__cvta_generic_to_shared(tile + t % 8 * 4))));
  result = 2 * dynamic[t] + (row == 0x7fffffff);
#elif MODE == 12
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (t == 0) init(&barrier, 256);
  __syncthreads();
  if (t == 0) cuda::memcpy_async(tile, in + i, cuda::aligned_size_t<16>(sizeof tile), barrier);
  barrier.arrive_and_wait();
  result = 2 * tile[t];
#elif MODE == 13
  atomicAdd(tile + 255 - t, x);
  atomicExch(out + i, 0);
  atomicAdd(out + i, tile[255 - t]);
  result = *static_cast<volatile float*>(out + i);
#elif MODE == 14 && __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  const float theirs = static_cast<float*>(__cluster_map_shared_rank(tile, 1 - blockIdx.x % 2))[255 - t];
  result = x + fetch(tile, 255 - t) + (theirs - in[i ^ 256]);
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#elif MODE == 15
  float* some;
  asm volatile("alloca.u64 %0, %1, 16; cvta.local.u64 %0, %0;" : "=l"(some) : "l"(16ULL + zero));
  some[3] = x;
  result = 2 * fetch(some, 3);
#elif MODE == 16
  if (t == 0) {
    float* block = static_cast<float*>(__nv_aligned_device_malloc(8, 64));
    block[1] = x;
    result = 2 * fetch(block, 1);
    free(block);
  }
#endif
  out[i] = result;
}
)cu";

/// In mode N from 1, thread 5 of block 3 strays at line N + 10. None of that could fault even if it went unchecked:
/// the assembler drops a load whose result is unused, and the stores stay within the 2 MiB page that `out` begins in.
inline constexpr int kStrayingModes = 14;
inline constexpr const char* kStrayingKernel =
    R"cu(#define PEEK(how, at) asm volatile("{ .reg .b32 a, b; " how ", [%0]; }" :: "l"(at))
__constant__ float factors[4];
__device__ __noinline__ void peek(const float* at) { PEEK("ld.b32 a", at); }
__global__ void k(float* out, const float* in, int n) {
  __shared__ float tile[256];
  float own[8] = {};
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = own[i % 8] = in[i];
  float* const beside = reinterpret_cast<float*>(reinterpret_cast<size_t>(out) ^ (1 << 20));
  if (i == 3 * 256 + 5) {
    if (MODE == 1) PEEK("ld.global.b32 a", __cvta_generic_to_global(in + (1LL << 40) + n));
    if (MODE == 2) *beside = 1;
    if (MODE == 3) atomicAdd(beside, 1);
    if (MODE == 4) PEEK("ld.global.v2.b32 {a, b}", in + 1);
    if (MODE == 5) PEEK("ld.shared.b32 a", __cvta_generic_to_shared(tile + 512));
    if (MODE == 6) PEEK("ld.local.b32 a", __cvta_generic_to_local(own + n));
    if (MODE == 7) PEEK("ld.const.b32 a", __cvta_generic_to_constant(factors + 4));
    if (MODE == 8) peek(nullptr);
    if (MODE == 9) peek(tile + 512);
    if (MODE == 10) peek(own - n);
    if (MODE == 11) peek(reinterpret_cast<const float*>(reinterpret_cast<const char*>(in) + 2));
    if (MODE == 12) peek(static_cast<float*>(malloc(8)) + 2);
    if (MODE == 13) PEEK("ld.global.b32 a", __cvta_generic_to_global(out - (1 << 28)));
  }
  __syncthreads();
  out[i] = tile[threadIdx.x] + own[(i + n) % 8];
}
)cu";

}  // namespace isobar::tests
