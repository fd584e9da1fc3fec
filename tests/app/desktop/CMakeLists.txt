isobar_test(isobar_window_tests
  SOURCES calculator_test.cpp compare_test.cpp fft_test.cpp files_test.cpp map_test.cpp own_kernel_test.cpp running_test.cpp sweep_test.cpp tuning_test.cpp window_fixture.cpp
  LIBRARIES isobar_desktop isobar_mesh isobar_session QCustomPlotQt6 Qt6::PrintSupport Qt6::Test ${QSCINTILLA_LIBRARY})
set_source_files_properties(calculator_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOBAR_STORED_CAPTURES="${PROJECT_SOURCE_DIR}/tests/profiler/captures")
target_sources(isobar_window_tests PRIVATE documents_test.cpp inspect_test.cpp ranks_test.cpp remote_test.cpp)
target_link_libraries(isobar_window_tests PRIVATE Qt6::Svg)
set_source_files_properties(documents_test.cpp PROPERTIES
  COMPILE_DEFINITIONS ISOBAR_SAMPLE_FIELDS="${PROJECT_SOURCE_DIR}/../shared/samples/fields")
add_dependencies(isobar_window_tests isobar-ui)
