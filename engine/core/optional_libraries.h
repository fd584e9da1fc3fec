#pragma once

// What Isobar opens on demand, so that it starts without any of it.

#include "engine/core/shared_library.h"
#include "library_versions.h"

namespace isobar::engine {

inline constexpr const char* kToolkit = "CUDA Toolkit " ISOBAR_CUDA_MAJOR;

inline constexpr OptionalLibrary kDriverLibrary{"libcuda.so.1", "Reading counters", "NVIDIA's driver"};
inline constexpr OptionalLibrary kCupti{"libcupti.so." ISOBAR_CUDA_MAJOR, "Profiling the GPU", kToolkit};
inline constexpr OptionalLibrary kNvrtc{"libnvrtc.so." ISOBAR_CUDA_MAJOR, "Compiling a kernel", kToolkit};
inline constexpr OptionalLibrary kJitLink{"libnvJitLink.so." ISOBAR_CUDA_MAJOR, "Checking a kernel", kToolkit};
inline constexpr OptionalLibrary kCufft{ISOBAR_CUFFT_SONAME, "Comparing with cuFFT", kToolkit};
inline constexpr OptionalLibrary kFftwSingle{"libfftw3f.so.3", "Comparing with FFTW", "FFTW 3"};
inline constexpr OptionalLibrary kFftwDouble{"libfftw3.so.3", "Comparing with FFTW", "FFTW 3"};
inline constexpr OptionalLibrary kOpenMpi{"libmpi.so.40", "A run on several ranks", "Open MPI 4"};
inline constexpr OptionalLibrary kMetis{"libmetis.so.5", "A run on several ranks", "METIS 5"};
inline constexpr OptionalLibrary kNetcdf{ISOBAR_NETCDF_SONAME, "Reading or writing NetCDF", "netcdf-c"};

}  // namespace isobar::engine
