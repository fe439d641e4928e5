# find_package(spar) gives spar::spar, which needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/spar-targets.cmake)
