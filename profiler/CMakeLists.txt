find_package(simdjson REQUIRED)

add_subdirectory(capture)
add_subdirectory(formats)
add_subdirectory(inject)
add_subdirectory(trace)

isobar_library(isobar_occupancy SOURCES occupancy/architecture.cpp occupancy/occupancy.cpp PUBLIC isobar_core)

# These need no GPU, so the window links them too.
isobar_library(isobar_advice SOURCES advice/advice.cpp advice/readings.cpp PUBLIC isobar_trace)
isobar_library(isobar_inspect
  SOURCES inspect/inquiry.cpp inspect/interpolator.cpp inspect/stored_answer.cpp inspect/zonal_bands.cpp
          inspect/zonal_waves.cpp
  PUBLIC isobar_trace
  PRIVATE isobar_host_fft)
isobar_library(isobar_compare
  SOURCES compare/field_comparison.cpp compare/fits.cpp compare/norms.cpp compare/times.cpp ladder/standings.cpp
  PUBLIC isobar_inspect)
find_package(nlohmann_json REQUIRED)
isobar_library(isobar_results SOURCES tuner/results.cpp PUBLIC isobar_trace PRIVATE nlohmann_json::nlohmann_json)

if(ISOBAR_HAS_CUDA)
  isobar_library(isobar_cupti
    SOURCES cupti/activity_decoder.cpp cupti/counters.cpp cupti/cupti_api.cpp cupti/gpu_tracer.cpp cupti/metric_plan.cpp
            cupti/sampling.cpp
    PUBLIC isobar_exec isobar_trace
    PRIVATE isobar_advice Threads::Threads)
  target_include_directories(isobar_cupti SYSTEM PUBLIC ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
else()
  isobar_library(isobar_cupti SOURCES cupti/without_cuda.cpp PUBLIC isobar_exec isobar_trace)
endif()

isobar_library(isobar_session
  SOURCES compare/twin.cpp ladder/evidence.cpp ladder/ladder.cpp
          session/checkpoints.cpp session/cpu_tracer.cpp session/crew.cpp session/crew_member.cpp session/describe.cpp
          session/response_bench.cpp session/probes.cpp session/session.cpp session/tour.cpp
          tuner/search.cpp tuner/store.cpp tuner/trial_bench.cpp tuner/tuner.cpp
  PUBLIC isobar_compare isobar_occupancy isobar_trace isobar_workload
  PRIVATE isobar_advice isobar_cupti isobar_mesh)
