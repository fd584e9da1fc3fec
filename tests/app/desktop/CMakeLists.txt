isobar_test(isobar_window_tests
  SOURCES files_test.cpp running_test.cpp tuning_test.cpp window_fixture.cpp
  LIBRARIES isobar_desktop QCustomPlotQt6 Qt6::PrintSupport Qt6::Test)
add_dependencies(isobar_window_tests isobar-ui)
