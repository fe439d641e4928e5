# Profiling is inside the shared library; this spares a warning that it is not found.
set(kineto_LIBRARY torch)
find_package(Torch CONFIG REQUIRED)

spar_library(net_torch USES spar_net spar_net_backprop)
target_link_libraries(spar_net_torch PRIVATE torch)
target_compile_definitions(spar_net_torch PRIVATE AT_PER_OPERATOR_HEADERS)

if(TARGET torch_cuda)
  target_sources(spar_net_torch PRIVATE ../cuda/cuda_replayer.cc)
  target_compile_definitions(spar_net_torch PRIVATE SPAR_CUDA)
endif()
