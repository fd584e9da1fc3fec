if(ISOBAR_DESKTOP AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/desktop)
  add_subdirectory(desktop)
endif()
