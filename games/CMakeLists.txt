find_package(nlohmann_json CONFIG REQUIRED)

spar_library(games USES spar_base absl::check absl::inlined_vector nlohmann_json::nlohmann_json
             ${CMAKE_DL_LIBS})

# The header of plug-ins.
target_include_directories(spar_games PUBLIC ${PROJECT_SOURCE_DIR}/include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/spar DESTINATION include COMPONENT library)

# The CMake files of conda-forge's uchardet name a static library that it lacks.
find_path(SPAR_UCHARDET_HEADERS uchardet.h PATH_SUFFIXES uchardet REQUIRED)
find_library(SPAR_UCHARDET uchardet REQUIRED)
target_include_directories(spar_games SYSTEM PRIVATE ${SPAR_UCHARDET_HEADERS})
target_link_libraries(spar_games PRIVATE ${SPAR_UCHARDET})

# The C library has iconv, but where GNU libiconv is installed its header comes first.
find_library(SPAR_ICONV iconv)
if(SPAR_ICONV)
  target_link_libraries(spar_games PUBLIC ${SPAR_ICONV})
endif()

# Bitboards rely on inlining and unrolling.
target_compile_options(spar_games PRIVATE -O3)
