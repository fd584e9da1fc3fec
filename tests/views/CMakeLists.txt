find_package(VTK 9.1 REQUIRED COMPONENTS IOXML)
isobar_test(isobar_map_tests
  SOURCES map_geometry_test.cpp map_scene_test.cpp
  LIBRARIES isobar_views isobar_session isobar_mesh VTK::IOXML)
