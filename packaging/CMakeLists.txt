# Two components: `headless` is all that a cluster node needs, and `desktop` adds the window. The programs find their
# parts at fixed places beside them, so the folders under the prefix are not configurable.

if(ISOBAR_HAS_CUDA)
  # A toolkit is not always known to the loader.
  set_property(TARGET isobar isobar_inject PROPERTY INSTALL_RPATH
               /usr/local/cuda/lib64 /usr/local/cuda/extras/CUPTI/lib64)
  install(TARGETS isobar_inject DESTINATION lib/isobar COMPONENT headless)
endif()
install(TARGETS isobar DESTINATION bin COMPONENT headless)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/isobar COMPONENT headless)
install(FILES ../LICENSE DESTINATION share/doc/isobar RENAME copyright COMPONENT headless)
install(DIRECTORY ../docs DESTINATION share/doc/isobar COMPONENT headless)
install(FILES completions/isobar.bash DESTINATION share/bash-completion/completions RENAME isobar COMPONENT headless)
install(FILES completions/isobar.zsh DESTINATION share/zsh/vendor-completions RENAME _isobar COMPONENT headless)
install(FILES completions/isobar.fish DESTINATION share/fish/vendor_completions.d COMPONENT headless)

# Installs what COMMAND prints as the page NAME(1).
function(isobar_manual_page name component command)
  set(page ${CMAKE_CURRENT_BINARY_DIR}/${name}.1.gz)
  install(CODE "execute_process(COMMAND ${command} COMMAND gzip -9n OUTPUT_FILE [[${page}]] COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT ${component})
  install(FILES ${page} DESTINATION share/man/man1 COMPONENT ${component})
endfunction()
isobar_manual_page(isobar headless "[[$<TARGET_FILE:isobar>]] manual")

if(NOT ISOBAR_DESKTOP)
  return()
endif()

install(TARGETS isobar-ui DESTINATION bin COMPONENT desktop)
install(FILES org.isobar.Isobar.desktop DESTINATION share/applications COMPONENT desktop)
install(FILES org.isobar.Isobar.metainfo.xml DESTINATION share/metainfo COMPONENT desktop)
install(FILES org.isobar.Isobar.mime.xml DESTINATION share/mime/packages RENAME org.isobar.Isobar.xml COMPONENT desktop)
install(FILES ../resources/icons/isobar.svg DESTINATION share/icons/hicolor/scalable/apps RENAME org.isobar.Isobar.svg
        COMPONENT desktop)
install(FILES completions/isobar-ui.bash DESTINATION share/bash-completion/completions RENAME isobar-ui COMPONENT desktop)
isobar_manual_page(isobar-ui desktop "help2man --no-info [[--name=the Isobar window]] [[--version-string=isobar-ui ${PROJECT_VERSION}]] [[$<TARGET_FILE:isobar-ui>]]")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME isobar)
set(CPACK_PACKAGE_CONTACT "The Isobar contributors")
set(CPACK_PACKAGE_DESCRIPTION [[
Isobar runs a global atmosphere, FFTs and your own CUDA kernels, and shows
their timeline beside the simulated fields. It tunes block sizes, opens other
models' NetCDF output and other profilers' traces, and plays lessons.
It needs no GPU, and uses NVIDIA's driver and CUDA Toolkit where they are.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is opened at run time does not show in the programs' headers.
string(REPLACE ".so." "" netcdf_package ${NETCDF_SONAME})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${netcdf_package}, fonts-dejavu-core, libgl1-mesa-dri, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libfftw3-double3, libfftw3-single3, libmetis5, openmpi-bin, openssh-client")
include(CPack)
