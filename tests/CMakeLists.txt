find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

# It is built under every preset, for the warnings and clang-tidy.
add_library(tsan_mutex OBJECT support/tsan_mutex.cc)
target_link_libraries(tsan_mutex PRIVATE absl::synchronization)

# spar_tests(FOLDER target...) makes a program, named as the folder with _test, from every .cc
# file under FOLDER.
function(spar_tests folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  string(MAKE_C_IDENTIFIER ${folder}_test name)
  spar_group_sources(sources)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} GTest::gmock_main rapidcheck)
  if(CMAKE_CXX_FLAGS MATCHES sanitize=thread)
    target_link_libraries(${name} PRIVATE tsan_mutex)
  endif()
  # Tests compile in half the time unoptimised, and the libraries do the work.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTIES LABELS ${name} TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

spar_tests(base spar_base)
find_package(OpenSSL 3 REQUIRED)
spar_tests(rpc spar_rpc OpenSSL::Crypto)
spar_tests(configs spar_configs)
spar_tests(actor spar_actor)
spar_tests(games spar_games)
spar_tests(search spar_search)
spar_tests(rating spar_rating)
spar_tests(engine spar_engine)
# Apart from those, as the CPU's kernels take minutes to build for a sanitizer.
spar_tests(nnue spar_engine spar_net_cpu)
spar_tests(export/katago spar_export spar_engine spar_net_torch)
spar_tests(net spar_net_select)
spar_tests(evaluator spar_evaluator)

find_package(nlohmann_json CONFIG REQUIRED)
spar_tests(system spar_engine spar_learner nlohmann_json::nlohmann_json)
target_compile_definitions(system_test PRIVATE SPAR_CMAKE="${CMAKE_COMMAND}")
add_executable(group_member support/group_member.cc)
target_link_libraries(group_member PRIVATE spar_net_torch GTest::gmock)
add_dependencies(system_test spar group_member)
spar_tests(learner spar_learner sqlite3)
spar_tests(experiments spar_experiments)
spar_tests(web spar_web)
# This replays the corpus. fuzz/CMakeLists.txt builds the fuzzer.
spar_tests(fuzz spar_engine)

# Folders with needs of their own.
file(GLOB extras CONFIGURE_DEPENDS */*.cmake export/*/*.cmake)
foreach(extra IN LISTS extras)
  include(${extra})
endforeach()
