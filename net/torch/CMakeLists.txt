# Profiling is inside the shared library; this spares a warning that it is not found.
set(kineto_LIBRARY torch)
find_package(Torch CONFIG REQUIRED)

spar_library(net_torch APART USES spar_net spar_net_backprop)
target_link_libraries(spar_net_torch PRIVATE torch)
target_compile_definitions(spar_net_torch PRIVATE AT_PER_OPERATOR_HEADERS)
# LibTorch's headers are most of the compile time, so they are read only once.
set_target_properties(spar_net_torch PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(TARGET torch_cuda)
  target_sources(spar_net_torch PRIVATE ../cuda/cuda_replayer.cc)
  target_compile_definitions(spar_net_torch PRIVATE SPAR_CUDA)
endif()
