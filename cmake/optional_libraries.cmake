# A library that is opened on demand goes by the name of the version whose header is compiled against.
function(isobar_soname variable library)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" line "${headers}")
  set(${variable} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

pkg_check_modules(OPEN_MPI REQUIRED ompi-c)
pkg_check_modules(netcdf REQUIRED netcdf)
isobar_soname(NETCDF_SONAME ${netcdf_LINK_LIBRARIES})
set(CUDA_MAJOR 13)
set(CUFFT_SONAME libcufft.so)
if(ISOBAR_HAS_CUDA)
  set(CUDA_MAJOR ${CUDAToolkit_VERSION_MAJOR})
  isobar_soname(CUFFT_SONAME ${CUDA_cufft_LIBRARY})
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/layers/engine.include/library_versions.h CONTENT [[
#pragma once
#define ISOBAR_CUDA_MAJOR "@CUDA_MAJOR@"
#define ISOBAR_CUFFT_SONAME "@CUFFT_SONAME@"
#define ISOBAR_NETCDF_SONAME "@NETCDF_SONAME@"
]])
