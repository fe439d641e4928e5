# The fuzzer: the readers and their targets, built by Clang with libFuzzer and
# the sanitizers. It is a project of its own, which tests/fuzz/run builds.
cmake_minimum_required(VERSION 3.25)
project(spar_fuzz LANGUAGES CXX)

file(REAL_PATH ../.. root)
include(${root}/cmake/libraries.cmake)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(absl CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(SPAR_UCHARDET_HEADERS uchardet.h PATH_SUFFIXES uchardet REQUIRED)
find_library(SPAR_UCHARDET uchardet REQUIRED)
find_library(SPAR_ICONV iconv REQUIRED)

set(folders base games games/* games/*/* net/model search engine engine/* tests/fuzz)
list(TRANSFORM folders REPLACE "(.+)" "${root}/\\1/*.cc")
file(GLOB sources CONFIGURE_DEPENDS ${folders})
list(FILTER sources EXCLUDE REGEX "_test\\.cc$|/engine/loader/")
spar_group_sources(sources)

add_executable(fuzzer ${sources})
target_include_directories(fuzzer PRIVATE ${root} ${SPAR_UCHARDET_HEADERS})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE ${sanitizers} -O1 -gline-tables-only
                       -march=x86-64 -msse4.1 -mpopcnt)
# The packaged Abseil is not instrumented, so its containers keep their layout.
target_compile_definitions(fuzzer PRIVATE _GLIBCXX_ASSERTIONS NDEBUG_SANITIZER SPAR_VERSION="fuzz")
# Its assertions stay on, except where there is a mutex: those are not packaged.
list(FILTER sources INCLUDE REGEX "/(base|search)\\.cc$")
set_source_files_properties(${sources} PROPERTIES COMPILE_DEFINITIONS NDEBUG)
target_link_options(fuzzer PRIVATE ${sanitizers})
target_link_libraries(fuzzer PRIVATE
  absl::check absl::cleanup absl::crc32c absl::flat_hash_map absl::log absl::statusor
  absl::str_format absl::synchronization nlohmann_json::nlohmann_json ${SPAR_ICONV} ${SPAR_UCHARDET})
