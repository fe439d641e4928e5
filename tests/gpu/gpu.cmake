# Spar's code for GPUs, on a simulated one.
add_library(simulated_gpu OBJECT ${PROJECT_SOURCE_DIR}/tests/support/simulated_gpu.cc)
target_link_libraries(simulated_gpu PUBLIC spar_net_torch aten)
target_compile_options(simulated_gpu PRIVATE -O1)

spar_tests(gpu simulated_gpu spar_net_select spar_search)

add_executable(spar_on_simulated_gpu)
target_link_libraries(spar_on_simulated_gpu PRIVATE simulated_gpu spar_commands spar_engine_command)
add_dependencies(system_test spar_on_simulated_gpu)

# The address sanitizer refuses the way in which a bundle loads LibTorch.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize=address)
  add_dependencies(gpu_test spar_bundled gpu_check_bundled)
  add_test(NAME SystemBundle.ComesUpAndPassesWithNoNetworkAndAnotherLibTorch
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/bundle_test $<TARGET_FILE:spar>)
  set_tests_properties(SystemBundle.ComesUpAndPassesWithNoNetworkAndAnotherLibTorch
    PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1500 COST 1000)
endif()
