# spar_install(TARGET argument...)
#
# As install(TARGETS), for a binary that goes on loading its libraries from where it was linked.
function(spar_install target)
  # A separate path for the build tree would be padded with an empty entry, which makes the
  # loader look for libraries in the working folder.
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} ${ARGN})
endfunction()
