find_package(nlohmann_json REQUIRED)
isobar_test(isobar_cli_tests SOURCES cli_test.cpp compare_test.cpp fft_test.cpp files_test.cpp own_kernel_test.cpp ranks_test.cpp tune_test.cpp
            LIBRARIES isobar_arrays isobar_capture isobar_exec isobar_trace nlohmann_json::nlohmann_json)
target_compile_definitions(isobar_cli_tests PRIVATE ISOBAR_CHECKPOINTS="${CMAKE_CURRENT_SOURCE_DIR}/checkpoints"
                                                    ISOBAR_CASES="${PROJECT_SOURCE_DIR}/resources/cases")
add_dependencies(isobar_cli_tests isobar)
