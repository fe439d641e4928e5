find_package(ONNX CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

spar_library(export FOLDERS . data katago onnx USES spar_games spar_net)
# ONNX::onnx holds the messages too, and ONNX::onnx_proto would register them twice.
target_link_libraries(spar_export PRIVATE
  ONNX::onnx protobuf::libprotobuf ZLIB::ZLIB nlohmann_json::nlohmann_json)
target_compile_definitions(spar_export PRIVATE SPAR_VERSION="${PROJECT_VERSION}")
