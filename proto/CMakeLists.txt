find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)

# Generated code lands in generated/proto/, to be included as "proto/NAME.pb.h".
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

file(GLOB schemas CONFIGURE_DEPENDS *.proto)
foreach(name service health)
  list(APPEND outputs ${generated}/proto/${name}.grpc.pb.cc ${generated}/proto/${name}.grpc.pb.h)
endforeach()
foreach(schema IN LISTS schemas)
  cmake_path(GET schema STEM name)
  list(APPEND outputs ${generated}/proto/${name}.pb.cc ${generated}/proto/${name}.pb.h)
endforeach()
add_custom_command(
  OUTPUT ${outputs}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --cpp_out ${generated} ${schemas}
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR} --grpc_out ${generated}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ${CMAKE_CURRENT_SOURCE_DIR}/service.proto ${CMAKE_CURRENT_SOURCE_DIR}/health.proto
  DEPENDS ${schemas}
  COMMENT "Generating Protobuf and gRPC code")

add_library(spar_proto STATIC ${outputs})
target_include_directories(spar_proto SYSTEM PUBLIC ${generated})
target_compile_options(spar_proto PRIVATE -w)
target_link_libraries(spar_proto PUBLIC protobuf::libprotobuf gRPC::grpc++)
