find_package(nlohmann_json CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(zstd CONFIG REQUIRED)

spar_library(learner USES spar_configs spar_net_torch spar_rating spar_rpc
  nlohmann_json::nlohmann_json prometheus-cpp::core)
target_compile_definitions(spar_learner PRIVATE SPAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(spar_learner PRIVATE
  absl::random_random prometheus-cpp::pull sqlite3 zstd::libzstd_shared)
