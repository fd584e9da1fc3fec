# The window links this, so it is free of CUDA and NetCDF.
isobar_library(isobar_experiment SOURCES experiment.cpp PUBLIC isobar_core PRIVATE isobar_toml)

isobar_library(isobar_netcdf SOURCES netcdf_api.cpp netcdf_file.cpp netcdf_writer.cpp PUBLIC isobar_core)
target_include_directories(isobar_netcdf SYSTEM PRIVATE ${netcdf_INCLUDE_DIRS})

pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r)
isobar_library(isobar_fields
  SOURCES calendar.cpp centres_reader.cpp checkpoint.cpp connectivity.cpp coordinates.cpp corners_reader.cpp
          curvilinear_reader.cpp data_set.cpp delaunay.cpp difference.cpp field_source.cpp fields.cpp file_field.cpp
          grid.cpp history.cpp history_file.cpp icon_reader.cpp lat_lon_reader.cpp level_axis.cpp mpas_reader.cpp
          naming.cpp olam_reader.cpp olam_winds.cpp placement.cpp readers.cpp time_axis.cpp ugrid_reader.cpp
          values.cpp
  PUBLIC isobar_netcdf isobar_workload
  PRIVATE PkgConfig::qhull Threads::Threads)
