spar_library(engine USES spar_search)
