# Sets ISOBAR_HAS_CUDA, and enables the language when a toolkit is present.
set(ISOBAR_HAS_CUDA OFF)
if(NOT ISOBAR_CUDA)
  return()
endif()

find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CMAKE_CUDA_COMPILER)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  # Machine code for this machine's cards. With none, Hopper code and PTX that any supported card can compile.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
  set(architectures 75-virtual 90-real)
  if(NOT failed)
    string(REPLACE "." "" cards "${cards}")
    string(REGEX MATCHALL "[0-9]+" architectures "${cards}")
    list(REMOVE_DUPLICATES architectures)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU generations to compile for")
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12.8 REQUIRED)
find_path(CUPTI_INCLUDE_DIR cupti.h REQUIRED
          HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include)
set(ISOBAR_HAS_CUDA ON)

# CMake 3.25.1 does not know nvcc's flag for C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)

# CUPTI and cuFFT are opened at run time; this lets the loader find the toolkit's copies.
set(CMAKE_BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/lib64)
