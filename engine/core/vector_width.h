#pragma once

namespace isobar::engine {

/// The widest vector registers that this CPU has and the build supports: 16, 32 or 64.
inline int cpuVectorBytes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) return 64;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) return 32;
#endif
  return 16;
}

}  // namespace isobar::engine
