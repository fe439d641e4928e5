include(${CMAKE_CURRENT_LIST_DIR}/groups.cmake)

# spar_library(NAME [APART] [FOLDERS sub...] [EXCEPT file...] [USES target...])
#
# Makes the static library spar_NAME from every .cc file in the current folder
# and in FOLDERS, but for EXCEPT. They are compiled in groups, or with APART one
# by one.
function(spar_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "APART" "" "FOLDERS;EXCEPT;USES")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cc")
  file(GLOB sources CONFIGURE_DEPENDS *.cc ${arg_FOLDERS})
  list(TRANSFORM arg_EXCEPT PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  if(NOT arg_APART)
    spar_group_sources(sources)
  endif()
  add_library(spar_${name} STATIC ${sources})
  target_include_directories(spar_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(spar_${name} PUBLIC ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY SPAR_LIBRARIES spar_${name})
endfunction()

# The top-level folder in which TARGET is defined.
function(spar_folder_of target result)
  get_target_property(path ${target} SOURCE_DIR)
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  string(REGEX REPLACE "/.*" "" folder "${path}")
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# The folders of TARGET and of every library that it links, however indirectly.
function(spar_folders_used_by target result)
  spar_folder_of(${target} folders)
  get_target_property(libraries ${target} LINK_LIBRARIES)
  if(NOT libraries)
    get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
  endif()
  list(FILTER libraries INCLUDE REGEX "^spar_")
  foreach(library IN LISTS libraries)
    if(TARGET ${library})
      spar_folders_used_by(${library} more)
      list(APPEND folders ${more})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# Fails the build if a file includes a header from a folder that its own
# folder's libraries do not use. Call it after the last spar_library.
function(spar_enforce_layers)
  get_property(libraries GLOBAL PROPERTY SPAR_LIBRARIES)
  foreach(library IN LISTS libraries)
    spar_folder_of(${library} folder)
    spar_folders_used_by(${library} used)
    list(APPEND folders ${folder})
    list(APPEND uses_${folder} ${used})
  endforeach()
  list(REMOVE_DUPLICATES folders)

  foreach(folder IN LISTS folders)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.cc)
    list(REMOVE_DUPLICATES uses_${folder})
    list(JOIN uses_${folder} "," uses)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
    add_custom_command(
      OUTPUT ${folder}.layer
      COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DUSES=${uses} -P ${script}
      COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/${folder}.layer
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      DEPENDS ${files} ${script}
      COMMENT "Checking what ${folder}/ includes"
      VERBATIM)
    add_custom_target(spar_${folder}_layer DEPENDS ${folder}.layer)
  endforeach()
  foreach(library IN LISTS libraries)
    spar_folder_of(${library} folder)
    add_dependencies(${library} spar_${folder}_layer)
  endforeach()
endfunction()
