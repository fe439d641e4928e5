find_package(Protobuf CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
set(outputs ${generated}/monitor/event.pb.cc ${generated}/monitor/event.pb.h)
add_custom_command(
  OUTPUT ${outputs}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${generated}
          ${CMAKE_CURRENT_SOURCE_DIR}/event.proto
  DEPENDS event.proto
  COMMENT "Generating Protobuf code for event files")

add_library(spar_events STATIC ${outputs})
target_include_directories(spar_events SYSTEM PUBLIC ${generated})
target_compile_options(spar_events PRIVATE -w)
target_link_libraries(spar_events PUBLIC protobuf::libprotobuf)

spar_library(monitor USES spar_proto prometheus-cpp::core)
target_link_libraries(spar_monitor PRIVATE spar_events prometheus-cpp::pull absl::crc32c)
