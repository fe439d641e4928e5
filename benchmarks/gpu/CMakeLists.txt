# Part of Spar's own build, and also a project by itself that needs only
# LibTorch, Abseil, Highway and nlohmann_json. benchmarks/gpu_check builds that.
cmake_minimum_required(VERSION 3.25)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(spar_gpu_check LANGUAGES C CXX)
  cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
  include(${PROJECT_SOURCE_DIR}/cmake/compiler.cmake)
  include(${PROJECT_SOURCE_DIR}/cmake/layers.cmake)
  find_package(absl CONFIG REQUIRED)
  set(SPAR_LIBTORCH_ONLY ON)
  foreach(folder base games net search)
    add_subdirectory(${PROJECT_SOURCE_DIR}/${folder} ${folder} EXCLUDE_FROM_ALL)
  endforeach()
endif()

add_executable(gpu_check gpu_check.cc)
target_link_libraries(gpu_check PRIVATE spar_net_torch spar_search absl::flags absl::flags_parse)
