isobar_test(isobar_profiler_tests
  SOURCES advice_test.cpp capture_test.cpp compare_test.cpp ladder_test.cpp inspect_test.cpp occupancy_test.cpp parallel_test.cpp recording_test.cpp session_test.cpp tuner_test.cpp
  LIBRARIES isobar_advice isobar_inspect isobar_mesh isobar_registry isobar_results isobar_session)

if(ISOBAR_HAS_CUDA)
  target_sources(isobar_profiler_tests PRIVATE cupti_test.cpp)
  target_link_libraries(isobar_profiler_tests PRIVATE isobar_cupti CUDA::cudart_static)
endif()
