isobar_library(isobar_fft
  SOURCES bench.cpp fft.cpp signal_batch.cpp transform.cpp
  CUDA_SOURCES cuda_kernels.cu
  PUBLIC isobar_workload
  PRIVATE OpenMP::OpenMP_CXX)
isobar_vector_source(isobar_fft cpu_kernels.cpp)
