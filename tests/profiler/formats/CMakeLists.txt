find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)
isobar_test(isobar_formats_tests
  SOURCES chrome_test.cpp database_test.cpp exports_test.cpp fuzz_test.cpp queries_test.cpp
  LIBRARIES isobar_advice isobar_compare isobar_formats nlohmann_json::nlohmann_json simdjson::simdjson SQLite::SQLite3)
target_compile_definitions(isobar_formats_tests PRIVATE ISOBAR_SAMPLE_TRACES="${PROJECT_SOURCE_DIR}/../shared/samples/traces")
