find_package(EXPAT REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(nettle REQUIRED IMPORTED_TARGET nettle)

# nvprof's files hold the numbers of CUDA's calls, and CUPTI's headers have their names.
set(calls)
if(ISOBAR_HAS_CUDA)
  foreach(api runtime driver)
    file(STRINGS ${CUPTI_INCLUDE_DIR}/cupti_${api}_cbid.h lines REGEX "_TRACE_CBID_[_a-z].* = [0-9]+,")
    string(COMPARE EQUAL ${api} driver is_driver)
    list(TRANSFORM lines REPLACE ".*_TRACE_CBID_([A-Za-z0-9_]+) *= ([0-9]+),.*" "{{${is_driver}, \\2}, \"\\1\"},")
    list(APPEND calls ${lines})
  endforeach()
endif()
list(JOIN calls "\n" calls)
file(CONFIGURE OUTPUT cuda_calls.inc CONTENT "${calls}\n")

isobar_library(isobar_formats
  SOURCES chrome_event.cpp chrome_reader.cpp json_stream.cpp rocprof_reader.cpp trace_input.cpp chrome_writer.cpp
          exports.cpp html_report.cpp
          capture_reader.cpp cupti_tables.cpp database.cpp nsight_reader.cpp nvprof_reader.cpp session_reader.cpp
          kernel_description.cpp program_trace.cpp trace_emitter.cpp traces.cpp
  PUBLIC isobar_trace
  PRIVATE isobar_advice isobar_occupancy EXPAT::EXPAT nlohmann_json::nlohmann_json PkgConfig::nettle
          simdjson::simdjson SQLite::SQLite3 Threads::Threads ZLIB::ZLIB)
target_include_directories(isobar_formats SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
