cmake_minimum_required(VERSION 3.25)
project(spar VERSION 0.1.0 LANGUAGES C CXX)

option(SPAR_TESTS "Build the tests and benchmarks" ON)
option(SPAR_WERROR "Treat compiler warnings as errors" ON)

include(cmake/compiler.cmake)
include(cmake/layers.cmake)

find_package(absl CONFIG REQUIRED)

add_subdirectory(base)
add_subdirectory(games)
add_subdirectory(net)
add_subdirectory(search)
add_subdirectory(proto)
add_subdirectory(rating)
add_subdirectory(engine)
add_subdirectory(export)
add_subdirectory(monitor)
add_subdirectory(evaluator)
add_subdirectory(actor)
add_subdirectory(configs)
add_subdirectory(learner)
add_subdirectory(web)

add_subdirectory(cli)
spar_enforce_layers()

if(SPAR_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
