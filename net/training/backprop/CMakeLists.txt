find_package(hwy CONFIG REQUIRED)

spar_library(net_backprop APART USES spar_net absl::flat_hash_map)
target_link_libraries(spar_net_backprop PRIVATE hwy::hwy absl::check)
# Kernels are compiled for AVX-512, AVX2 and the baseline, and no others.
target_compile_definitions(spar_net_backprop PRIVATE
  "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSSE3|HWY_EMU128|HWY_SCALAR)")
