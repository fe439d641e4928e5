find_package(httplib CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

spar_library(web USES spar_engine spar_learner spar_net_select nlohmann_json::nlohmann_json)
# The header alone: the package's target would also compile TLS and compression.
target_include_directories(spar_web SYSTEM PRIVATE
  $<TARGET_PROPERTY:httplib::httplib,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(spar_web PRIVATE CPPHTTPLIB_LISTEN_BACKLOG=128)

# Builds the files of page/ into the binary, and Plotly from its conda package.
set(plotly_folders ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX})
list(TRANSFORM plotly_folders APPEND /lib/python*/site-packages/plotly/package_data)
file(GLOB plotly_folders ${plotly_folders})
find_file(SPAR_PLOTLY plotly.min.js HINTS ${plotly_folders} REQUIRED)
file(GLOB_RECURSE assets CONFIGURE_DEPENDS page/*.html page/*.css page/*.js page/*.svg)
list(APPEND assets ${SPAR_PLOTLY})

set(assembly "")
set(entries "")
foreach(asset IN LISTS assets)
  cmake_path(RELATIVE_PATH asset BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/page OUTPUT_VARIABLE name)
  if(asset STREQUAL SPAR_PLOTLY)
    cmake_path(GET asset FILENAME name)
  endif()
  string(MAKE_C_IDENTIFIER spar_asset_${name} symbol)
  string(APPEND assembly "SPAR_EMBED(${symbol}, \"${asset}\");\n")
  string(APPEND entries "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
endforeach()
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/generated/assets.cc)
configure_file(server/assets.cc.in ${embedded} @ONLY)
set_source_files_properties(${embedded} PROPERTIES OBJECT_DEPENDS "${assets}")
target_sources(spar_web PRIVATE ${embedded})
