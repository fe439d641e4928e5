spar_library(search USES spar_games spar_net)
