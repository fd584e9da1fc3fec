isobar_library(isobar_core
  SOURCES core/block_shape.cpp core/interrupts.cpp core/output_file.cpp core/shared_library.cpp core/spelling.cpp
          core/text.cpp core/user_files.cpp
  PUBLIC fmt::fmt ${CMAKE_DL_LIBS})

isobar_library(isobar_exec
  SOURCES exec/ceilings.cpp exec/cpu_executor.cpp exec/device.cpp exec/executor.cpp exec/halo.cpp exec/ranks.cpp
          exec/timing.cpp
  CUDA_SOURCES exec/cuda_executor.cpp exec/cuda_graphs.cpp exec/cuda_helpers.cu exec/cuda_staging.cpp
               exec/halo_kernels.cu exec/nvrtc.cpp
  PUBLIC isobar_core
  PRIVATE OpenMP::OpenMP_CXX)
# Only its headers: the library is opened on demand.
target_include_directories(isobar_exec SYSTEM PRIVATE ${OPEN_MPI_INCLUDE_DIRS})

isobar_library(isobar_arrays SOURCES arrays/npy.cpp arrays/number_type.cpp PUBLIC isobar_core)

isobar_library(isobar_workload
  SOURCES workload/settings.cpp workload/state.cpp workload/variant.cpp workload/workload.cpp
  PUBLIC isobar_arrays isobar_exec)

find_package(muparser REQUIRED)
isobar_library(isobar_expression SOURCES workload/expression.cpp PUBLIC isobar_core PRIVATE muparser::muparser)
find_package(tomlplusplus REQUIRED)
isobar_library(isobar_toml SOURCES workload/toml_table.cpp PUBLIC isobar_core tomlplusplus::tomlplusplus)

isobar_library(isobar_mesh
  SOURCES mesh/grading.cpp mesh/icosahedron.cpp mesh/mesh.cpp mesh/ordering.cpp mesh/partition.cpp mesh/polygons.cpp
          mesh/refinement.cpp mesh/relaxation.cpp mesh/renumbering.cpp mesh/ring_mesh.cpp mesh/spacing.cpp mesh/spring_face.cpp
  PUBLIC isobar_core)

add_subdirectory(custom)
add_subdirectory(fft)
add_subdirectory(fields)
add_subdirectory(olam)
add_subdirectory(transfer)
isobar_library(isobar_registry SOURCES registry.cpp PUBLIC isobar_workload
  PRIVATE isobar_custom isobar_fft isobar_fields isobar_olam isobar_transfer)
