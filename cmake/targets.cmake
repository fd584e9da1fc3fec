# Each top folder is reached through an include directory that holds a link to that folder alone. A target
# therefore sees only the layers that it links, and an include against the dependency direction does not compile.
foreach(layer engine profiler views app tests)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/layers/${layer}.include)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${layer} ${PROJECT_BINARY_DIR}/layers/${layer}.include/${layer} SYMBOLIC)
endforeach()

# Gives a target the project's warnings and the headers of the layer that it is defined in. In a unity build GCC takes
# every source for a header, and would warn of the linkage of its private types.
function(isobar_configure target)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX MATCH "^[^/]+" layer ${folder})
  target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/layers/${layer}.include)
  target_compile_definitions(${target} PRIVATE ISOBAR_HAS_CUDA=$<BOOL:${ISOBAR_HAS_CUDA}>
                                               ISOBAR_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-Wno-subobject-linkage;-Werror;-fno-math-errno>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;--expt-relaxed-constexpr>")
endfunction()

# isobar_library(NAME SOURCES ... [CUDA_SOURCES ...] [PUBLIC ...] [PRIVATE ...])
# CUDA_SOURCES are built only with a toolkit, and bring the CUDA runtime with them.
function(isobar_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CUDA_SOURCES;PUBLIC;PRIVATE")
  add_library(${target} STATIC ${arg_SOURCES})
  isobar_configure(${target})
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(ISOBAR_HAS_CUDA AND arg_CUDA_SOURCES)
    target_sources(${target} PRIVATE ${arg_CUDA_SOURCES})
    target_link_libraries(${target} PRIVATE CUDA::cudart_static)
  endif()
endfunction()

# Compiles SOURCE into TARGET once for each vector width, with ISOBAR_VECTOR_BYTES set; see engine/exec/pack.h.
# Further arguments are compiler options.
function(isobar_vector_source target source)
  set(widths 16)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    list(APPEND widths 32 64)
  endif()
  set(flags32 -march=x86-64-v3)
  set(flags64 -march=x86-64-v4 -mprefer-vector-width=512)
  foreach(bytes ${widths})
    set(object ${target}_vector${bytes})
    add_library(${object} OBJECT ${source})
    isobar_configure(${object})
    target_compile_definitions(${object} PRIVATE ISOBAR_VECTOR_BYTES=${bytes})
    target_compile_options(${object} PRIVATE ${flags${bytes}} -ffp-contract=fast -fopenmp-simd ${ARGN})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${object}>)
  endforeach()
endfunction()

# Makes the text of FILE available to TARGET as `#include "NAME.inc"`, which yields a string literal.
function(isobar_embed target name file)
  file(READ ${file} content)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc CONTENT "R\"isobar(@content@)isobar\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Puts files in share/isobar/FOLDER, of the build and of an installation's COMPONENT.
function(isobar_share component folder)
  foreach(file ${ARGN})
    cmake_path(GET file FILENAME name)
    file(REAL_PATH ${file} original)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
    # Users edit the build's copies, so one is replaced only when its original changes.
    if(${original} IS_NEWER_THAN ${PROJECT_BINARY_DIR}/share/isobar/${folder}/${name})
      file(COPY ${file} DESTINATION ${PROJECT_BINARY_DIR}/share/isobar/${folder} FOLLOW_SYMLINK_CHAIN)
    endif()
    install(FILES ${original} DESTINATION share/isobar/${folder} RENAME ${name} COMPONENT ${component})
  endforeach()
endfunction()
