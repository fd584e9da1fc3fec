isobar_library(isobar_window_fixture
  SOURCES monkey.cpp window_fixture.cpp
  PUBLIC isobar_desktop GTest::gmock QCustomPlotQt6 Qt6::PrintSupport Qt6::Test)
add_dependencies(isobar_window_fixture isobar-ui)

isobar_test(isobar_window_tests
  SOURCES calculator_test.cpp compare_test.cpp fft_test.cpp files_test.cpp map_test.cpp own_kernel_test.cpp
          running_test.cpp sweep_test.cpp tuning_test.cpp documents_test.cpp inspect_test.cpp ranks_test.cpp
          remote_test.cpp finish_test.cpp lesson_file_test.cpp lesson_test.cpp traces_test.cpp mishaps_test.cpp
  LIBRARIES isobar_mesh isobar_session isobar_window_fixture Qt6::Svg ${QSCINTILLA_LIBRARY})
set_source_files_properties(documents_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOBAR_SAMPLE_FIELDS="${PROJECT_SOURCE_DIR}/../shared/samples/fields")

# Run by `./dev validate`; ctest leaves it out.
add_executable(isobar_endurance endurance_test.cpp)
isobar_configure(isobar_endurance)
target_link_libraries(isobar_endurance PRIVATE isobar_window_fixture GTest::gtest_main)

if(ISOBAR_HAS_CUDA)
  add_dependencies(isobar_window_tests isobar_gpu_program isobar_mock_program)
endif()
