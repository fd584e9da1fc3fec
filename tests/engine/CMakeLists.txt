isobar_test(isobar_engine_tests
  SOURCES case_test.cpp custom_test.cpp executor_test.cpp mesh_test.cpp model_test.cpp operators_test.cpp
          partition_test.cpp refinement_test.cpp settings_test.cpp
          checked_ptx_test.cpp terrain_test.cpp tracer_test.cpp variants_test.cpp waves_test.cpp
  LIBRARIES isobar_custom isobar_olam isobar_registry OpenMP::OpenMP_CXX)
