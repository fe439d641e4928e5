find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/cli11[.]cc$")
spar_group_sources(sources)
add_executable(spar cli11.cc ${sources})
target_compile_definitions(spar PRIVATE CLI11_COMPILE SPAR_VERSION="${PROJECT_VERSION}")
target_link_libraries(spar PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json absl::log_globals absl::log_initialize)

# The command may use every layer.
get_property(layers GLOBAL PROPERTY SPAR_LIBRARIES)
target_link_libraries(spar PRIVATE ${layers})

# The binary finds the shipped networks from its own place, here as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/spar)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/spar/models SYMBOLIC)

# A separate path for the build tree would be padded with an empty entry, which makes the
# loader look for libraries in the working folder.
set_target_properties(spar PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS spar DESTINATION bin)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models DESTINATION share/spar OPTIONAL)
