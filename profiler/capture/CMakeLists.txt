find_package(Protobuf REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(stream ${generated}/profiler/capture/stream.pb)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${stream}.h ${stream}.cc
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${generated} ${CMAKE_CURRENT_SOURCE_DIR}/stream.proto
  DEPENDS stream.proto)
add_custom_target(isobar_generated DEPENDS ${stream}.h)

add_library(isobar_wire STATIC ${stream}.cc)
add_dependencies(isobar_wire isobar_generated)
target_include_directories(isobar_wire PUBLIC ${generated})
target_link_libraries(isobar_wire PUBLIC protobuf::libprotobuf-lite)

isobar_library(isobar_capture
  SOURCES capture_file.cpp field_axes.cpp frame_codec.cpp frame_packing.cpp
  PUBLIC isobar_core isobar_wire
  PRIVATE PkgConfig::zstd)
