spar_library(actor USES spar_search spar_net_select spar_rpc)
