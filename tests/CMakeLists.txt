find_package(GTest REQUIRED)
include(GoogleTest)

# isobar_test(NAME SOURCES ... LIBRARIES ...). A test that defines no main gets GoogleTest's.
function(isobar_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  isobar_configure(${target})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES 
                       # No test may see, or change, the user's own tuned shapes.
                       PROPERTIES TIMEOUT 300 ENVIRONMENT XDG_DATA_HOME=${PROJECT_BINARY_DIR}/test-data)
endfunction()

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/stored ${PROJECT_BINARY_DIR}/stored SYMBOLIC)

file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(FILTER folders INCLUDE REGEX "/")
if(NOT ISOBAR_DESKTOP)
  list(FILTER folders EXCLUDE REGEX "^views/|^app/desktop/")
endif()
foreach(folder ${folders})
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
