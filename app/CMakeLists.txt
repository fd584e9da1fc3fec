find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

isobar_library(isobar_worker
  SOURCES worker/device_transforms.cpp worker/host_files.cpp worker/launcher.cpp worker/link.cpp worker/live_run.cpp
          worker/query_desk.cpp worker/serve.cpp worker/side_jobs.cpp worker/studies.cpp worker/supervisor.cpp
          worker/watchdog.cpp
  PUBLIC isobar_inspect isobar_registry isobar_session Threads::Threads
  PRIVATE isobar_experiment isobar_fft nlohmann_json::nlohmann_json)

add_executable(isobar cli/bench.cpp cli/commands.cpp cli/compare.cpp cli/curves.cpp cli/explain.cpp cli/fields.cpp
               cli/ladder.cpp cli/main.cpp cli/model_bench.cpp cli/queries.cpp cli/report.cpp cli/run.cpp
               cli/run_files.cpp cli/sample_capture.cpp cli/scale.cpp cli/serve.cpp cli/set_up.cpp cli/slices.cpp
               cli/tune.cpp cli/tuning_bench.cpp cli/child_program.cpp cli/summary.cpp cli/trace.cpp cli/trace_bench.cpp
               cli/trace_files.cpp cli/command_bench.cpp cli/doctor.cpp cli/self_description.cpp)
isobar_configure(isobar)
target_link_libraries(isobar PRIVATE isobar_advice isobar_experiment isobar_fields isobar_results isobar_signature
                                     isobar_spool isobar_worker CLI11::CLI11 nlohmann_json::nlohmann_json)
if(ISOBAR_HAS_CUDA)
  add_dependencies(isobar isobar_inject)
endif()

if(ISOBAR_DESKTOP)
  add_subdirectory(desktop)
endif()
