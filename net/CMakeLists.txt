find_package(nlohmann_json CONFIG REQUIRED)

spar_library(net USES spar_base)
target_link_libraries(spar_net PRIVATE nlohmann_json::nlohmann_json)

add_subdirectory(backprop)
add_subdirectory(torch)
if(NOT SPAR_LIBTORCH_ONLY)
  add_subdirectory(cpu)
  add_subdirectory(onednn)
  add_subdirectory(select)
endif()
