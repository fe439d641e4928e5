# Builds the kernels' text into spar_net, for NVRTC.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})

set(entries "")
foreach(kernel IN LISTS kernels)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${kernel})
  file(READ ${kernel} text)
  string(APPEND entries "{\"${path}\", R\"kernel(${text})kernel\"},\n")
endforeach()
configure_file(kernel_sources.cc.in kernel_sources.cc @ONLY)
target_sources(spar_net PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/kernel_sources.cc)
