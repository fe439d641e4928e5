cmake_minimum_required(VERSION 3.25)
project(spar VERSION 0.1.0 LANGUAGES C CXX)

# Another project that takes Spar in gets libspar and nothing else, unless it asks.
string(COMPARE NOTEQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" taken_in)
option(SPAR_LIBRARY_ONLY "Build no trainer, and so need neither LibTorch nor gRPC" ${taken_in})
option(SPAR_LIBRARY_ONEDNN "Give libspar and spar-engine the oneDNN backend too" OFF)
option(SPAR_ENGINE "With SPAR_LIBRARY_ONLY, build spar-engine too" ${PROJECT_IS_TOP_LEVEL})
option(SPAR_TESTS "Without SPAR_LIBRARY_ONLY, build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SPAR_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})

include(cmake/compiler.cmake)
include(cmake/install.cmake)
include(cmake/libraries.cmake)

find_package(absl CONFIG REQUIRED)
if(absl_VERSION AND absl_VERSION VERSION_LESS 20250814)
  message(FATAL_ERROR "Spar needs Abseil 20250814 or later, and ${absl_DIR} has ${absl_VERSION}")
endif()

foreach(folder base games net search engine/loader export/library)
  add_subdirectory(${folder})
endforeach()
if(SPAR_ENGINE OR NOT SPAR_LIBRARY_ONLY)
  add_subdirectory(engine)
  if(NOT SPAR_LIBRARY_ONLY)
    foreach(folder rating export proto configs rpc actor trainer evaluator learner experiments web)
      add_subdirectory(${folder})
    endforeach()
  endif()
  add_subdirectory(cli)
endif()

# Everything stands on spar_base, so nothing is built while an include breaks the layering.
get_property(folders DIRECTORY PROPERTY SUBDIRECTORIES)
list(TRANSFORM folders APPEND /*.h OUTPUT_VARIABLE all_headers)
list(TRANSFORM folders APPEND /*.cc OUTPUT_VARIABLE all_sources)
file(GLOB_RECURSE all_files CONFIGURE_DEPENDS ${all_headers} ${all_sources})
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -P cmake/layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/layers.checked
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS ${all_files} cmake/layers.cmake
  COMMENT "Checking what each layer includes")
add_custom_target(spar_layers DEPENDS layers.checked)
add_dependencies(spar_base spar_layers)

if(SPAR_TESTS AND NOT SPAR_LIBRARY_ONLY)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
