isobar_library(isobar_olam
  SOURCES balance.cpp budgets.cpp case.cpp domain.cpp facts.cpp ground.cpp initial_state.cpp jet.cpp kernel_set.cpp memory.cpp
          mesh_tables.cpp model.cpp olam.cpp profiles.cpp shaving.cpp site.cpp stencil.cpp
          stepper.cpp variants.cpp
  CUDA_SOURCES cuda_kernels.cu
  PUBLIC isobar_expression isobar_mesh isobar_workload
  PRIVATE isobar_netcdf isobar_toml OpenMP::OpenMP_CXX)
# These checks keep every pack in memory, which makes the model ten times slower. AddressSanitizer still sees each access.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=address")
  set(options -O2 -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,pointer-overflow,object-size)
endif()
isobar_vector_source(isobar_olam cpu_kernels.cpp ${options})

# FP32 division to two units in the last place is several times cheaper than correctly rounded division.
# Multiply-adds are fused where Pack says and nowhere else, so that every build of a kernel gives the same bits.
set_source_files_properties(cuda_kernels.cu PROPERTIES COMPILE_OPTIONS "--prec-div=false;--ftz=true;--fmad=false")

# The cases are built in, the first being the default. The copies in share/ are for users to start from.
set(embedded "")
foreach(name baroclinic-wave moist-baroclinic-wave steady-jet gravity-wave resting-mountain mountain-wave held-suarez
             earth williamson-2 williamson-5 galewsky)
  set(file ${PROJECT_SOURCE_DIR}/resources/cases/${name}.toml)
  isobar_embed(isobar_olam ${name} ${file})
  isobar_share(headless cases ${file})
  string(APPEND embedded "{\"${name}\",\n#include \"${name}.inc\"\n},\n")
endforeach()
file(CONFIGURE OUTPUT embedded/cases.inc CONTENT "${embedded}")

# NOAA's relief of the Earth, which is in the public domain.
find_file(ETOPO_FILE etopo20.cdf PATHS /usr/share/ferret-vis/data /usr/local/share/ferret-vis/data REQUIRED)
isobar_share(headless . ${ETOPO_FILE})
