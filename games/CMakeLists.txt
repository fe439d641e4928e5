spar_library(games FOLDERS go USES spar_base)
