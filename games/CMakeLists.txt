spar_library(games FOLDERS go USES spar_base absl::inlined_vector)
