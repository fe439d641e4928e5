find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)

spar_library(rpc USES spar_base spar_proto)
target_link_libraries(spar_rpc PRIVATE gRPC::grpc++_reflection OpenSSL::Crypto)
