find_package(QCustomPlotQt6 REQUIRED)
find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel RenderingCore RenderingOpenGL2)
pkg_check_modules(shapelib REQUIRED IMPORTED_TARGET shapelib)

# Natural Earth's land outlines, which are in the public domain. The window looks for them beside its own folder.
find_path(NATURAL_EARTH_DIR ne_110m_land.shp PATHS /usr/share/magics/110m /usr/local/share/magics/110m REQUIRED)
file(COPY ${NATURAL_EARTH_DIR}/ne_110m_land.shp ${NATURAL_EARTH_DIR}/ne_110m_land.shx
     DESTINATION ${PROJECT_BINARY_DIR}/share/isobar FOLLOW_SYMLINK_CHAIN)

isobar_library(isobar_views
  SOURCES calculator/calculator.cpp calculator/generation_panel.cpp calculator/multiprocessor_painter.cpp
          calculator/multiprocessor_view.cpp calculator/wording.cpp
          field/coastlines.cpp field/colour_bar.cpp field/colour_scale.cpp field/field_panel.cpp
          field/field_surface.cpp field/globe.cpp
          kernels/kernel_panel.cpp kernels/kernel_table.cpp kernels/kernel_table_model.cpp kernels/shape_slider.cpp
          model/labels.cpp model/run_model.cpp
          plots/curve_plots.cpp plots/shape_plot.cpp plots/themed_plot.cpp
          style/theme.cpp
          timeline/lane_layer.cpp timeline/timeline.cpp
          ${PROJECT_SOURCE_DIR}/resources/icons/icons.qrc
  PUBLIC isobar_occupancy isobar_trace Qt6::Widgets Qt6::OpenGLWidgets
  PRIVATE QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg PkgConfig::shapelib ${VTK_LIBRARIES})
set_target_properties(isobar_views PROPERTIES AUTOMOC ON AUTORCC ON)
vtk_module_autoinit(TARGETS isobar_views MODULES ${VTK_LIBRARIES})
