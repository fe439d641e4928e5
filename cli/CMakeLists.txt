find_package(CLI11 CONFIG REQUIRED)

# The `engine` subcommand and what it stands on, compiled once for both programs.
set(shared commands/engine.cc flags/network_flags.cc program.cc subcommand.cc)
list(TRANSFORM shared PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
file(GLOB sources CONFIGURE_DEPENDS *.cc commands/*.cc flags/*.cc reports/*.cc)
list(REMOVE_ITEM sources ${shared} ${CMAKE_CURRENT_SOURCE_DIR}/cli11.cc)

spar_group_sources(shared engine_command)
add_library(spar_engine_command OBJECT cli11.cc ${shared})
target_compile_definitions(spar_engine_command PUBLIC CLI11_COMPILE SPAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(spar_engine_command PUBLIC
  spar_engine spar_loader CLI11::CLI11 absl::log_globals absl::log_initialize)

add_executable(spar-engine standalone/main.cc)
target_link_libraries(spar-engine PRIVATE spar_engine_command spar_net_select_small)
target_link_options(spar-engine PRIVATE LINKER:--as-needed)
spar_install(spar-engine DESTINATION bin COMPONENT library)

if(SPAR_LIBRARY_ONLY)
  return()
endif()

# What `spar new-game` writes.
set(header ${PROJECT_SOURCE_DIR}/include/spar/game.h)
set(starter ${PROJECT_SOURCE_DIR}/examples/starter/starter.cc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header} ${starter})
file(READ ${header} game_header)
file(READ ${starter} starter_game)
configure_file(starter_files.cc.in generated/starter_files.cc @ONLY)

spar_group_sources(sources)
add_library(spar_commands OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/generated/starter_files.cc)
target_link_libraries(spar_commands PUBLIC
  spar_engine_command spar_actor spar_evaluator spar_experiments spar_export spar_learner spar_trainer spar_web)

add_executable(spar)
target_link_libraries(spar PRIVATE spar_commands spar_engine_command)
spar_bundled_program(spar spar_commands spar_engine_command)
# So that whatever ./run has built can be installed.
add_dependencies(spar spar-engine libspar)
spar_install(spar DESTINATION bin COMPONENT trainer)
