find_package(nlohmann_json REQUIRED)
isobar_test(isobar_cli_tests SOURCES cli_test.cpp own_kernel_test.cpp tune_test.cpp LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(isobar_cli_tests isobar)
