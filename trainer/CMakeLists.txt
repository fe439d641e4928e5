spar_library(trainer USES spar_configs spar_net_torch spar_rpc)
