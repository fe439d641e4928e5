spar_library(actor USES spar_search spar_proto)
