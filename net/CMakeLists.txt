spar_library(net USES spar_base)
