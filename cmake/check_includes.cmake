# cmake -DFOLDER=search -DUSES=search,games,net,base -P check_includes.cmake
#
# Run from the top of the tree. Fails if a file under FOLDER includes a header
# from one of the tree's other folders that is not among USES.
cmake_minimum_required(VERSION 3.25)

string(REPLACE "," ";" allowed ${USES})
file(GLOB_RECURSE files RELATIVE ${CMAKE_SOURCE_DIR} ${FOLDER}/*.h ${FOLDER}/*.cc)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^ *# *include")
  foreach(include IN LISTS includes)
    if(include MATCHES "[\"<](([^/\">]+)/[^\">]+)")
      if(IS_DIRECTORY ${CMAKE_SOURCE_DIR}/${CMAKE_MATCH_2} AND NOT CMAKE_MATCH_2 IN_LIST allowed)
        message(SEND_ERROR "${file} includes ${CMAKE_MATCH_1}, but ${FOLDER}/ uses only ${USES}")
      endif()
    endif()
  endforeach()
endforeach()
