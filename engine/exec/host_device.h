#pragma once

/// Marks a formula that every back end shares. It is always inlined, because the CPU kernels are compiled once for
/// each instruction set, and the linker must never be given a copy of one to choose from.
#ifdef __CUDACC__
#define ISOBAR_HD __host__ __device__ __forceinline__
#define ISOBAR_UNROLL _Pragma("unroll")
#else
#define ISOBAR_HD [[gnu::always_inline]] inline
#define ISOBAR_UNROLL _Pragma("GCC unroll 32")
#endif
