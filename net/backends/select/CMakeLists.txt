# The choice among backends. Which ones there are to choose from is settled by the program, which
# links either spar_net_select or spar_net_select_small.
spar_library(net_choice EXCEPT candidates.cc USES spar_net_cpu)

function(spar_backends name with_onednn with_libtorch)
  add_library(${name}_list OBJECT candidates.cc)
  target_compile_definitions(${name}_list PRIVATE
    SPAR_WITH_ONEDNN=$<BOOL:${with_onednn}> SPAR_WITH_LIBTORCH=$<BOOL:${with_libtorch}>)
  target_link_libraries(${name}_list PUBLIC spar_net_choice
    $<$<BOOL:${with_onednn}>:spar_net_onednn> $<$<BOOL:${with_libtorch}>:spar_net_torch>)
  # As an object it comes before all libraries, whichever of them needs it.
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE ${name}_list $<TARGET_OBJECTS:${name}_list>)
endfunction()

spar_backends(spar_net_select_small ${SPAR_LIBRARY_ONEDNN} OFF)
if(NOT SPAR_LIBRARY_ONLY)
  spar_backends(spar_net_select ON ON)
endif()
