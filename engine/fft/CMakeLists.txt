# The window links this, so it is free of CUDA and needs no executor.
isobar_library(isobar_host_fft SOURCES block_plan.cpp host_transform.cpp line_plan.cpp planner.cpp tables.cpp PUBLIC isobar_core)
# Below -O3, GCC leaves a butterfly's values in memory. With sanitizers, optimising them takes minutes.
set(level -O3)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  set(level -O0)
endif()
isobar_vector_source(isobar_host_fft cpu_kernels.cpp ${level})

isobar_library(isobar_fft
  SOURCES bench.cpp display.cpp fft.cpp method.cpp options.cpp peer.cpp signal_batch.cpp transform.cpp
  CUDA_SOURCES gpu_code.cpp prebuilt_kernel.cu
  PUBLIC isobar_host_fft isobar_workload
  PRIVATE OpenMP::OpenMP_CXX)

set(embedded "")
foreach(file exec/block_stamp.h exec/host_device.h fft/block_layout.h fft/block_pass.h fft/butterfly.h fft/elementwise.h
             fft/planned_kernel.cuh fft/prefetch.h fft/step.h fft/stockham.h)
  cmake_path(GET file STEM name)
  isobar_embed(isobar_fft ${name} ${PROJECT_SOURCE_DIR}/engine/${file})
  string(APPEND embedded "{\"engine/${file}\",\n#include \"${name}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/kernel_files.inc CONTENT "${embedded}")
