isobar_library(isobar_spool SOURCES spool_reader.cpp PUBLIC isobar_formats)

if(ISOBAR_HAS_CUDA)
  # It runs inside other programs, which may hold other versions of any C++ library, so it brings its own and hides them.
  set(core ${PROJECT_SOURCE_DIR}/engine/core)
  add_library(isobar_inject MODULE injection.cpp spool_writer.cpp ../cupti/cupti_api.cpp ${core}/output_file.cpp
                                   ${core}/shared_library.cpp)
  isobar_configure(isobar_inject)
  target_include_directories(isobar_inject PRIVATE ${PROJECT_BINARY_DIR}/layers/engine.include)
  target_include_directories(isobar_inject SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(isobar_inject PRIVATE fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(isobar_inject PRIVATE -static-libstdc++ -static-libgcc
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete,-z,defs)
  set_target_properties(isobar_inject PROPERTIES OUTPUT_NAME isobar-inject
                                                 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/isobar)
endif()
