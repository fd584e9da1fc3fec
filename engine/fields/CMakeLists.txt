# The window links this, so it is free of CUDA and NetCDF.
isobar_library(isobar_experiment SOURCES experiment.cpp PUBLIC isobar_core PRIVATE isobar_toml)

# netcdf-c is opened on demand, under the name of the version whose header is compiled against.
pkg_check_modules(netcdf REQUIRED netcdf)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${netcdf_LINK_LIBRARIES} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "libnetcdf[^ \n/]*\\.so\\.[0-9]+" soname "${headers}")
isobar_library(isobar_netcdf SOURCES netcdf_api.cpp netcdf_file.cpp netcdf_writer.cpp PUBLIC isobar_core)
target_include_directories(isobar_netcdf SYSTEM PRIVATE ${netcdf_INCLUDE_DIRS})
target_compile_definitions(isobar_netcdf PRIVATE ISOBAR_NETCDF_SONAME="${soname}")
