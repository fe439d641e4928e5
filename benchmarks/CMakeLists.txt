find_package(benchmark CONFIG REQUIRED)

add_executable(training_step_benchmark training_step.cc)
target_link_libraries(training_step_benchmark PRIVATE
  spar_games spar_net_torch benchmark::benchmark_main)

add_executable(checker_play checker_play.cc)
target_link_libraries(checker_play PRIVATE spar_search spar_rating spar_net_select)

add_executable(match_equity match_equity.cc)
target_link_libraries(match_equity PRIVATE spar_search spar_rating spar_net_select)

file(GLOB sources CONFIGURE_DEPENDS gpu/*.cc)
spar_group_sources(sources)
add_library(gpu_check_parts OBJECT ${sources})
target_link_libraries(gpu_check_parts PUBLIC
  spar_loader spar_net_torch spar_search absl::flags absl::flags_parse)
add_executable(gpu_check)
target_link_libraries(gpu_check PRIVATE gpu_check_parts spar_net_select)
spar_bundled_program(gpu_check gpu_check_parts spar_net_select)

add_executable(simulated_actors simulated_actors.cc)
target_link_libraries(simulated_actors PRIVATE spar_learner)

add_executable(plugin_speed plugin_speed.cc)
target_link_libraries(plugin_speed PRIVATE spar_search spar_net_select)
