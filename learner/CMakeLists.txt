find_package(SQLite3 REQUIRED)
find_package(zstd CONFIG REQUIRED)

spar_library(learner USES spar_configs spar_games spar_net spar_net_torch spar_proto spar_rating)
target_link_libraries(spar_learner PRIVATE absl::random_random sqlite3 zstd::libzstd_shared)
