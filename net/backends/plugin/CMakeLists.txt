add_library(spar_net_plugin_loader STATIC loader.cc)
target_link_libraries(spar_net_plugin_loader PUBLIC
  spar_net spar_net_backprop spar_net_cpu ${CMAKE_DL_LIBS})

# A node compiles this. It is built here too, for the warnings and clang-tidy.
add_library(spar_net_plugin_entry_points OBJECT entry_points.cc)
target_link_libraries(spar_net_plugin_entry_points PRIVATE spar_net)

# spar_bundled_program(NAME library...)
#
# Links the object libraries as bundle/bin/NAME, with no LibTorch. The program exports the layers
# that the LibTorch code stands on, for the library that it loads.
function(spar_bundled_program name)
  add_executable(${name}_bundled EXCLUDE_FROM_ALL)
  target_link_libraries(${name}_bundled PRIVATE ${ARGN})
  set_target_properties(${name}_bundled PROPERTIES
    SPAR_BUNDLED ON
    ENABLE_EXPORTS ON
    LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,spar_base,spar_net,spar_net_backprop,spar_net_cpu"
    OUTPUT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bundle/bin)
endfunction()
