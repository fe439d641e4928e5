find_package(benchmark CONFIG REQUIRED)

add_executable(training_step_benchmark training_step.cc)
target_link_libraries(training_step_benchmark PRIVATE
  spar_games spar_net_torch benchmark::benchmark_main)

add_executable(checker_play checker_play.cc)
target_link_libraries(checker_play PRIVATE spar_search spar_rating spar_net_select)

add_subdirectory(gpu)

add_executable(simulated_actors simulated_actors.cc)
target_link_libraries(simulated_actors PRIVATE spar_learner)
