
# The window drafts descriptions and sends their files to a host, so this part is free of CUDA.
isobar_library(isobar_signature SOURCES named_files.cpp signature.cpp PUBLIC isobar_arrays PRIVATE isobar_toml)

isobar_library(isobar_custom
  SOURCES arguments.cpp check_routines.cpp checked_ptx.cpp custom.cpp description.cpp offence.cpp
          ptx_access.cpp ptx_origins.cpp ptx_statement.cpp
  CUDA_SOURCES assembler.cpp checked_launch.cpp code_library.cpp compiler.cpp parallel_compile.cpp user_kernel.cpp
  PUBLIC isobar_signature isobar_workload
  PRIVATE isobar_expression isobar_toml OpenMP::OpenMP_CXX)
isobar_embed(isobar_custom block_stamp ${PROJECT_SOURCE_DIR}/engine/exec/block_stamp.h)
isobar_embed(isobar_custom checks ${CMAKE_CURRENT_SOURCE_DIR}/checks.ptx)

file(GLOB examples ${PROJECT_SOURCE_DIR}/resources/kernels/*)
isobar_share(headless kernels ${examples})
