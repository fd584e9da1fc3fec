isobar_library(isobar_desktop
  SOURCES application.cpp banner.cpp capture_files.cpp docks.cpp documents.cpp host_browser.cpp host_menu.cpp
          lesson_export.cpp lesson_player.cpp lesson_window.cpp library.cpp settings_history.cpp shortcuts.cpp start_page.cpp
          main_window.cpp outbox.cpp placement.cpp prompter.cpp regions_dialog.cpp run_controller.cpp run_status.cpp
          settings_bar.cpp transport_bar.cpp window_bench.cpp worker_process.cpp program_profiler.cpp timeline_bench.cpp
          demo_recorder.cpp
  PUBLIC isobar_experiment isobar_formats isobar_results isobar_signature isobar_views Qt6::Network Threads::Threads)
set_target_properties(isobar_desktop PROPERTIES AUTOMOC ON)

add_executable(isobar-ui lesson_command.cpp main.cpp opening_view.cpp)
isobar_configure(isobar-ui)
target_link_libraries(isobar-ui PRIVATE isobar_desktop)
add_dependencies(isobar-ui isobar)
