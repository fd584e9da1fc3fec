# FFTW in extended precision is the reference.
pkg_check_modules(fftw3l REQUIRED IMPORTED_TARGET fftw3l)
isobar_test(isobar_fft_tests SOURCES gpu_plan_test.cpp transform_test.cpp workload_test.cpp
            LIBRARIES isobar_fft isobar_registry PkgConfig::fftw3l)
# Optimising every radix would take far longer than running it.
set_source_files_properties(gpu_plan_test.cpp PROPERTIES COMPILE_OPTIONS -O0)
