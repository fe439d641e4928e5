spar_library(rating USES spar_base)
