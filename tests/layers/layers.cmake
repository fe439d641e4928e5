add_test(NAME Layers.TheBuildRefusesAnIncludeThatIsOutOfPlace
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/layers_test.sh ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR}/cmake/layers.cmake)
