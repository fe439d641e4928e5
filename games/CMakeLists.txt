spar_library(games FOLDERS backgammon draughts go USES spar_base absl::inlined_vector)

# Bitboards rely on inlining and unrolling.
target_compile_options(spar_games PRIVATE -O3)
