# A project of its own. It uses an installed Spar, or with -DSPAR_GIT_URL=URL fetches and builds one.
cmake_minimum_required(VERSION 3.25)
project(play_game LANGUAGES C)

set(SPAR_GIT_URL "" CACHE STRING "Where to fetch Spar from")
set(SPAR_GIT_TAG origin/HEAD CACHE STRING "Which commit of it")

if(SPAR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spar GIT_REPOSITORY ${SPAR_GIT_URL} GIT_TAG ${SPAR_GIT_TAG})
  FetchContent_MakeAvailable(spar)
else()
  find_package(spar 0.1 REQUIRED)
endif()

add_executable(play_game play_game.c)
target_link_libraries(play_game PRIVATE spar::spar)
