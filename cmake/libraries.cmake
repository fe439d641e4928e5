# spar_group_sources(LIST [NAME])
#
# Replaces the .cc files in LIST by one for each folder, which includes that folder's, as reading
# headers is most of the work of the compiler and of clang-tidy. CMake's own unity build writes
# absolute paths, with which clones could not share the compiler cache. With a NAME they all make
# one group.
function(spar_group_sources list)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
  foreach(source IN LISTS ${list})
    cmake_path(NORMAL_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${root})
    set(group ${ARGN})
    if(NOT group)
      cmake_path(GET source PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER ${folder} group)
    endif()
    string(APPEND text_${group} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    list(APPEND groups ${group})
  endforeach()
  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/groups/${group}.cc)
    file(CONFIGURE OUTPUT ${file} CONTENT "${text_${group}}")
    list(APPEND files ${file})
  endforeach()
  set(${list} ${files} PARENT_SCOPE)
endfunction()

# spar_library(NAME [APART] [FOLDERS folder...] [EXCEPT file...] [USES target...])
#
# Makes the static library spar_NAME from the .cc files in FOLDERS, or else from all that are in or
# below the current folder, but for EXCEPT. They are compiled folder by folder, or with APART one
# by one.
function(spar_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "APART" "" "FOLDERS;EXCEPT;USES")
  if(arg_FOLDERS)
    list(TRANSFORM arg_FOLDERS APPEND "/*.cc")
    file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  endif()
  list(TRANSFORM arg_EXCEPT PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  if(NOT arg_APART)
    spar_group_sources(sources)
  endif()
  add_library(spar_${name} STATIC ${sources})
  target_include_directories(spar_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(spar_${name} PUBLIC ${arg_USES})
endfunction()
