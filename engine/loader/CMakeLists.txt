# The program adds the backends: see net/backends/select/.
spar_library(loader USES spar_games spar_net_choice ${CMAKE_DL_LIBS})

# A binary finds the shipped networks from its own place, here as when installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/spar)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/spar/models SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models DESTINATION share/spar COMPONENT library OPTIONAL)
