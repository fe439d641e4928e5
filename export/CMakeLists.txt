find_package(ZLIB REQUIRED)

spar_library(export USES spar_games spar_net ZLIB::ZLIB)
