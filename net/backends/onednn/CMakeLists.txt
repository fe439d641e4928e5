find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(dnnl CONFIG REQUIRED)

spar_library(net_onednn APART USES spar_net_cpu)
target_link_libraries(spar_net_onednn PRIVATE DNNL::dnnl OpenMP::OpenMP_CXX)
