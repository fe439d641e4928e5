# The name of the group in which SOURCE is compiled. A large folder is cut by
# the files' first letters, so that a new file disturbs only one group.
function(spar_group_of source result)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET source FILENAME file)
  cmake_path(GET folder FILENAME group)
  file(GLOB neighbours ${folder}/*.cc)
  list(LENGTH neighbours count)
  if(count GREATER 12)
    foreach(letters a-f g h-o p-z)
      if(file MATCHES "^[${letters}]")
        string(APPEND group _${letters})
      endif()
    endforeach()
  endif()
  set(${result} ${group} PARENT_SCOPE)
endfunction()

# spar_group_sources(LIST [NAME])
#
# Replaces the .cc files in LIST by a few that include them, as reading headers
# is most of the work of the compiler and of clang-tidy. CMake's own unity build
# writes absolute paths, with which clones could not share the compiler cache.
# With a NAME they all make one group.
function(spar_group_sources list)
  foreach(source IN LISTS ${list})
    set(group ${ARGN})
    if(NOT group)
      spar_group_of(${source} group)
    endif()
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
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
