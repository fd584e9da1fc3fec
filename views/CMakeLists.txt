find_package(QCustomPlotQt6 REQUIRED)
find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOXML RenderingCore RenderingOpenGL2)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
pkg_check_modules(shapelib REQUIRED IMPORTED_TARGET shapelib)

# Natural Earth's land outlines, which are in the public domain. The window looks for them beside its own folder.
find_path(NATURAL_EARTH_ROOT 110m/ne_110m_land.shp PATHS /usr/share/magics /usr/local/share/magics REQUIRED)
foreach(outlines 110m/ne_110m_land 50m/ne_50m_land)
  isobar_share(desktop . ${NATURAL_EARTH_ROOT}/${outlines}.shp ${NATURAL_EARTH_ROOT}/${outlines}.shx)
endforeach()

find_package(OpenGL REQUIRED COMPONENTS GLX)
find_package(X11 REQUIRED)
isobar_library(isobar_glx SOURCES field/glx.cpp PRIVATE OpenGL::GLX X11::X11)

# The map's geometry, which is free of Qt.
isobar_library(isobar_map_geometry
  SOURCES field/geometry/isosurface.cpp field/geometry/lines.cpp field/geometry/projection.cpp
          field/geometry/screen_grid.cpp field/geometry/surface.cpp field/geometry/tracings.cpp
          field/geometry/vtk_file.cpp
  PUBLIC isobar_inspect
  PRIVATE PkgConfig::shapelib VTK::FiltersCore VTK::IOXML)

isobar_library(isobar_views
  SOURCES calculator/calculator.cpp calculator/generation_panel.cpp calculator/multiprocessor_painter.cpp
          calculator/multiprocessor_view.cpp calculator/wording.cpp
          field/annotations.cpp field/colour_bar.cpp field/colour_scale.cpp field/field_panel.cpp field/globe.cpp
          field/isosurface_feed.cpp field/map_controls.cpp field/mesh_parts.cpp field/open_gl.cpp field/option_controls.cpp
          field/scene_feed.cpp field/selection.cpp field/sheet.cpp field/time_means.cpp field/view_options.cpp
          field/wave_filter.cpp
          field/render/renderer.cpp field/export/map_exports.cpp field/export/picture.cpp field/export/video.cpp
          kernels/kernel_panel.cpp kernels/kernel_table.cpp kernels/kernel_table_model.cpp kernels/shape_slider.cpp
          lesson/catalogue.cpp lesson/cue_reader.cpp lesson/figures.cpp lesson/lesson.cpp lesson/narration.cpp
          lesson/pointer.cpp lesson/prose.cpp lesson/replay.cpp lesson/stage.cpp
          model/labels.cpp model/range_job.cpp model/run_model.cpp model/stored_answers.cpp
          parallel/link_page.cpp parallel/ranks_page.cpp parallel/scaling_page.cpp parallel/study_plot.cpp
          plots/curve_plots.cpp plots/image_plot.cpp plots/measuring_page.cpp plots/shape_plot.cpp plots/themed_plot.cpp
          explain/advice_panel.cpp explain/block_map_panel.cpp explain/counters_panel.cpp explain/measured_panel.cpp
          explain/roofline.cpp
          source/code_editor.cpp source/source_panel.cpp
          style/file_dialogs.cpp style/picture_dialog.cpp style/theme.cpp
          inspect/budget_plot.cpp inspect/inspect_panel.cpp inspect/inspect_plot.cpp inspect/mean_range.cpp
          inspect/place_plots.cpp inspect/plot_axes.cpp inspect/query_plot.cpp inspect/section_grid.cpp
          inspect/section_plot.cpp inspect/spectrum_plot.cpp
          compare/compare_panel.cpp compare/comparison.cpp compare/spread_plot.cpp compare/step_pair.cpp
          ladder/ladder_panel.cpp model/side_job.h style/result_table.cpp
          sweep/sweep_chart.cpp sweep/sweep_panel.cpp
          timeline/arrows.cpp timeline/event_styles.cpp timeline/event_text.cpp timeline/lane_layer.cpp
          timeline/minimap.cpp timeline/row_layout.cpp timeline/search_bar.cpp timeline/statistics_panel.cpp
          timeline/statistics_table.cpp timeline/timeline.cpp timeline/timeline_plot.cpp
          transform/butterfly_diagram.cpp transform/butterfly_page.cpp transform/length_page.cpp
          transform/transform_panel.cpp
          ${PROJECT_SOURCE_DIR}/resources/icons/icons.qrc
  PUBLIC isobar_compare isobar_map_geometry isobar_occupancy isobar_trace Qt6::Widgets Qt6::OpenGLWidgets
  PRIVATE isobar_advice isobar_glx isobar_results isobar_signature isobar_toml ${QSCINTILLA_LIBRARY} QCustomPlotQt6 Qt6::PrintSupport Qt6::Svg ${VTK_LIBRARIES})
set_target_properties(isobar_views PROPERTIES AUTOMOC ON AUTORCC ON)
foreach(shader colours.frag contours.frag isosurface.frag isosurface.vert lines.frag lines.geom lines.vert
               projection.glsl relief.frag surface.vert)
  isobar_embed(isobar_views ${shader} ${CMAKE_CURRENT_SOURCE_DIR}/field/render/${shader})
endforeach()

foreach(kind lessons/*.md demos/*.isobar)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/${kind})
  cmake_path(GET kind PARENT_PATH folder)
  isobar_share(desktop ${folder} ${files})
endforeach()

# The Source tab shows the built-in kernels' own code.
set(kernel_sources fft/block_layout.h fft/block_pass.h fft/butterfly.h fft/cpu_kernels.cpp fft/elementwise.h fft/prebuilt_kernel.cu
    olam/column.h olam/cpu_kernels.cpp
    olam/cuda_kernels.cu olam/cuda_loops.cuh olam/held_suarez.h olam/kernels.h olam/kessler.h olam/momentum.h olam/operators.h
    olam/thermodynamics.h olam/tracers.h olam/view.h olam/warp_column.cuh transfer/kernels.cu)
list(TRANSFORM kernel_sources REPLACE ".+" "<file alias='engine/\\0'>${PROJECT_SOURCE_DIR}/engine/\\0</file>")
list(JOIN kernel_sources "\n" kernel_sources)
file(CONFIGURE OUTPUT sources.qrc CONTENT "<RCC><qresource>\n${kernel_sources}\n</qresource></RCC>\n")
target_sources(isobar_views PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/sources.qrc)

vtk_module_autoinit(TARGETS isobar_views MODULES ${VTK_LIBRARIES})
