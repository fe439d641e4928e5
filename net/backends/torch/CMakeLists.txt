# Profiling is inside the shared library; this spares a warning that it is not found.
set(kineto_LIBRARY torch)
find_package(Torch CONFIG REQUIRED)

# For what includes LibTorch's own headers.
add_library(aten INTERFACE)
target_link_libraries(aten INTERFACE torch)
target_compile_definitions(aten INTERFACE AT_PER_OPERATOR_HEADERS)

# Inference and training are one library, which a bundle compiles on the node.
spar_library(net_torch_code FOLDERS . ../../training/torch
  USES spar_net spar_net_backprop spar_net_cpu)
target_link_libraries(spar_net_torch_code PRIVATE aten)
target_include_directories(spar_net_torch_code PRIVATE ../../training/torch/gloo_declarations)

# An object of its own, so that a program which brings another driver leaves this one out.
if(TARGET torch_cuda)
  target_sources(spar_net_torch_code PRIVATE ../cuda/cuda_driver.cc)
else()
  target_sources(spar_net_torch_code PRIVATE ../cuda/no_driver.cc)
endif()

# What others link: the code, or in a bundle's program the loader of ../plugin/.
add_library(spar_net_torch INTERFACE)
target_link_libraries(spar_net_torch INTERFACE spar_net
  $<IF:$<BOOL:$<TARGET_PROPERTY:SPAR_BUNDLED>>,spar_net_plugin_loader,spar_net_torch_code>)
