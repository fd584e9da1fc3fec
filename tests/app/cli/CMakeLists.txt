find_package(nlohmann_json REQUIRED)
isobar_test(isobar_cli_tests SOURCES cli_test.cpp files_test.cpp own_kernel_test.cpp tune_test.cpp
            LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(isobar_cli_tests PRIVATE ISOBAR_CHECKPOINTS="${CMAKE_CURRENT_SOURCE_DIR}/checkpoints")
add_dependencies(isobar_cli_tests isobar)
