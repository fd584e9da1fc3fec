# Run by `./dev validate`; ctest leaves it out.
add_executable(isobar_validation climate_test.cpp physics_test.cpp waves_test.cpp)
isobar_configure(isobar_validation)
target_link_libraries(isobar_validation PRIVATE isobar_olam GTest::gtest_main)
