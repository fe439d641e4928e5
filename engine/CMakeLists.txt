spar_library(engine FOLDERS analysis gnubg gtp hub players process session USES spar_search)
