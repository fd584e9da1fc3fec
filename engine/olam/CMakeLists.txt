isobar_library(isobar_olam
  SOURCES balance.cpp cases.cpp facts.cpp initial_state.cpp kernel_set.cpp memory.cpp mesh_tables.cpp model.cpp
          olam.cpp profiles.cpp stencil.cpp
  CUDA_SOURCES cuda_kernels.cu
  PUBLIC isobar_mesh isobar_workload
  PRIVATE OpenMP::OpenMP_CXX)
isobar_vector_source(isobar_olam cpu_kernels.cpp)

# FP32 division to two units in the last place is several times cheaper than correctly rounded division.
set_source_files_properties(cuda_kernels.cu PROPERTIES COMPILE_OPTIONS "--prec-div=false;--ftz=true")
