find_package(hwy CONFIG REQUIRED)

spar_library(net_cpu APART USES spar_net spar_net_backprop hwy::hwy)
# That leaves SSSE3, AVX2, AVX-512, and AVX-512 with VNNI.
target_compile_definitions(spar_net_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSE2|HWY_SSE4|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")
