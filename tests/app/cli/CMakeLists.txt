find_package(nlohmann_json REQUIRED)
isobar_test(isobar_cli_tests SOURCES cli_test.cpp compare_test.cpp fft_test.cpp files_test.cpp own_kernel_test.cpp ranks_test.cpp tune_test.cpp
                    doctor_test.cpp limits_test.cpp mishaps_test.cpp stored_test.cpp
            LIBRARIES isobar_arrays isobar_capture isobar_exec isobar_trace nlohmann_json::nlohmann_json)
target_compile_definitions(isobar_cli_tests PRIVATE ISOBAR_CASES="${PROJECT_SOURCE_DIR}/resources/cases")
add_library(isobar_kill_at_write MODULE kill_at_write.cpp)
set_target_properties(isobar_kill_at_write PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_dependencies(isobar_cli_tests isobar isobar_kill_at_write)

if(ISOBAR_HAS_CUDA)
  add_library(isobar_mock_cupti SHARED traced/mock_cupti.cpp)
  isobar_configure(isobar_mock_cupti)
  target_include_directories(isobar_mock_cupti SYSTEM PUBLIC ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  set_target_properties(isobar_mock_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION ${CUDAToolkit_VERSION_MAJOR})
  add_executable(isobar_mock_program traced/mock_program.cpp)
  isobar_configure(isobar_mock_program)
  target_include_directories(isobar_mock_program PRIVATE ${PROJECT_BINARY_DIR}/layers/profiler.include)
  target_link_libraries(isobar_mock_program PRIVATE isobar_mock_cupti)
  # The toolkit's own CUPTI would otherwise come first, from the build's path or from LD_LIBRARY_PATH.
  set_target_properties(isobar_mock_program PROPERTIES BUILD_RPATH "" LINK_OPTIONS LINKER:--disable-new-dtags)
  add_library(isobar_old_driver SHARED old_driver.cpp)
  set_target_properties(isobar_old_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                                                     LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/old-driver)
  add_executable(isobar_gpu_program traced/gpu_program.cu)
  target_sources(isobar_cli_tests PRIVATE trace_test.cpp)
  target_link_libraries(isobar_cli_tests PRIVATE isobar_formats)
  add_dependencies(isobar_cli_tests isobar_gpu_program isobar_mock_program isobar_old_driver)
endif()
