isobar_test(isobar_fields_tests
  SOURCES calendar_test.cpp data_set_test.cpp experiment_test.cpp meshes_test.cpp output_test.cpp
  LIBRARIES isobar_experiment isobar_fields isobar_mesh isobar_olam)
target_compile_definitions(isobar_fields_tests PRIVATE ISOBAR_SAMPLES="${PROJECT_SOURCE_DIR}/../shared/samples/fields")
