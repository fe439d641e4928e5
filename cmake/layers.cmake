# spar_library(NAME [FOLDERS sub...] [USES target...])
#
# Makes the static library spar_NAME from every .cc file in the current folder
# and in FOLDERS.
function(spar_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;USES")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cc")
  file(GLOB sources CONFIGURE_DEPENDS *.cc ${arg_FOLDERS})
  add_library(spar_${name} STATIC ${sources})
  target_include_directories(spar_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(spar_${name} PUBLIC ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY SPAR_LIBRARIES spar_${name})
endfunction()
