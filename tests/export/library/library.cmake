spar_tests(export/library spar::spar spar_search spar_loader spar_net_select_small)
# In the API's structs, a field that is left out is meant to be zero.
target_compile_options(export_library_test PRIVATE -Wno-missing-field-initializers)

foreach(check IN ITEMS
    ExportsOnlyItsApiAndLinksNeitherLibTorchNorGrpc
    TheExamplePlaysThroughFindPackage
    TheExamplePlaysThroughPkgConfig
    TheExamplePlaysThroughFetchContent
    ItFindsItsNetworksAfterDlopenAndChdir
    TheEngineSpeaksGtpAndHub)
  add_test(NAME SystemLibrary.${check}
    COMMAND ${CMAKE_CURRENT_LIST_DIR}/installed_test ${check} ${PROJECT_BINARY_DIR}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(SystemLibrary.${check} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME CondaRecipe.HasTheVersionsOfTheProject
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/recipe_test ${PROJECT_VERSION}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Built here too, for the warnings and clang-tidy.
add_executable(play_game ${PROJECT_SOURCE_DIR}/examples/c/play_game.c)
target_link_libraries(play_game PRIVATE spar::spar)
