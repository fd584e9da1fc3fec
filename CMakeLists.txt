cmake_minimum_required(VERSION 3.25)
project(Isobar VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "GPU profiler and tuner that shows the weather beside the kernels")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()

option(ISOBAR_CUDA "Build the CUDA back end when a toolkit is found" ON)
option(ISOBAR_DESKTOP "Build the window (needs Qt 6, QCustomPlot and VTK)" ON)
option(ISOBAR_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Most of the time to compile or lint a file goes on its headers, so files are taken in batches. Names in anonymous
# namespaces must therefore differ within a target.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 8)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(cmake/cuda.cmake)
include(cmake/targets.cmake)

find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/optional_libraries.cmake)

add_subdirectory(engine)
add_subdirectory(profiler)
if(ISOBAR_DESKTOP)
  find_package(Qt6 REQUIRED COMPONENTS Network Widgets OpenGLWidgets PrintSupport Svg Test)
  add_subdirectory(views)
endif()
add_subdirectory(app)
add_subdirectory(packaging)

if(ISOBAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
