isobar_library(isobar_transfer
  SOURCES transfer.cpp
  CUDA_SOURCES kernels.cu link.cpp pipeline.cpp round_trips.cpp stager.cpp study.cpp
  PUBLIC isobar_workload
  PRIVATE OpenMP::OpenMP_CXX)
