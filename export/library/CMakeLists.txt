spar_library(capi USES spar_loader spar_search absl::cord)
target_compile_definitions(spar_capi PRIVATE SPAR_VERSION="${PROJECT_VERSION}")

set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/symbols.map)
add_library(libspar SHARED $<TARGET_OBJECTS:spar_capi>)
add_library(spar::spar ALIAS libspar)
target_include_directories(libspar INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(libspar PRIVATE spar_capi spar_net_select_small)
target_link_options(libspar PRIVATE
  LINKER:--version-script=${symbols} LINKER:--no-undefined LINKER:--as-needed)
# The soname counts breaks of the API, not releases.
set_target_properties(libspar PROPERTIES
  OUTPUT_NAME spar EXPORT_NAME spar SOVERSION 1 LINK_DEPENDS ${symbols} LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A linker with a sysroot, as conda's is, must be told where libspar's own libraries are.
find_package(hwy CONFIG REQUIRED)
foreach(dependency absl::strings hwy::hwy)
  get_target_property(imported ${dependency} IMPORTED)
  if(imported)
    get_target_property(file ${dependency} LOCATION)
    cmake_path(GET file PARENT_PATH folder)
    list(APPEND dependency_folders ${folder})
  endif()
endforeach()
list(REMOVE_DUPLICATES dependency_folders)
list(JOIN dependency_folders ":" dependency_folders)
if(dependency_folders)
  target_link_options(libspar INTERFACE LINKER:-rpath-link=${dependency_folders})
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(spar-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(spar.pc.in spar.pc @ONLY)

# Always lib/, from which the library finds the networks in ../share/.
spar_install(libspar EXPORT spar LIBRARY DESTINATION lib COMPONENT library INCLUDES DESTINATION include)
install(FILES include/spar.h DESTINATION include COMPONENT library)
install(EXPORT spar NAMESPACE spar:: FILE spar-targets.cmake DESTINATION lib/cmake/spar COMPONENT library)
install(FILES spar-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/spar-config-version.cmake
        DESTINATION lib/cmake/spar COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spar.pc DESTINATION lib/pkgconfig COMPONENT library)
