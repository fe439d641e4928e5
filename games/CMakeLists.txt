spar_library(games USES spar_base absl::check absl::inlined_vector)

find_package(uchardet CONFIG REQUIRED)
target_link_libraries(spar_games PRIVATE uchardet::libuchardet)

# The C library has iconv, but where GNU libiconv is installed its header comes first.
find_library(SPAR_ICONV iconv)
if(SPAR_ICONV)
  target_link_libraries(spar_games PUBLIC ${SPAR_ICONV})
endif()

# Bitboards rely on inlining and unrolling.
target_compile_options(spar_games PRIVATE -O3)
