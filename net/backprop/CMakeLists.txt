find_package(hwy CONFIG REQUIRED)

spar_library(net_backprop USES spar_net)
target_link_libraries(spar_net_backprop PRIVATE hwy::hwy absl::flat_hash_map)
