# Builds every .txtpb file here, and in each game's folder, into the binary.
file(GLOB configs CONFIGURE_DEPENDS *.txtpb ../games/*/*.txtpb)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${configs})

set(names "")
set(entries "")
foreach(config IN LISTS configs)
  cmake_path(GET config STEM name)
  if(name IN_LIST names)
    message(FATAL_ERROR "${config}: there is already a config named ${name}")
  endif()
  list(APPEND names ${name})
  file(READ ${config} text)
  string(APPEND entries "{\"${name}\", R\"txtpb(${text})txtpb\"},\n")
endforeach()
configure_file(built_in.cc.in built_in.cc @ONLY)

spar_library(configs USES spar_games spar_net spar_proto)
target_sources(spar_configs PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in.cc)
