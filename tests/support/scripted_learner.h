#ifndef SPAR_TESTS_SUPPORT_SCRIPTED_LEARNER_H_
#define SPAR_TESTS_SUPPORT_SCRIPTED_LEARNER_H_

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "proto/service.grpc.pb.h"

namespace spar {

// A learner that can be joined and serves models. A test overrides the calls
// that it is about, and can make them fail as a real learner seldom does.
class ScriptedLearner : public v1::Learner::Service {
 public:
  static uint32_t Checksum(std::string_view bytes) {
    return static_cast<uint32_t>(absl::ComputeCrc32c(bytes));
  }

  // Call this before serving.
  v1::ModelInfo AddModel(std::string file) {
    v1::ModelInfo info;
    info.set_id(models_.size() + 1);
    info.set_bytes(file.size());
    info.set_crc32c(Checksum(file));
    models_[info.id()] = std::move(file);
    return info;
  }

  grpc::Status Join(grpc::ServerContext* /*context*/,
                    const v1::JoinRequest* /*request*/,
                    v1::JoinReply* reply) override {
    reply->set_run_id("scripted");
    reply->mutable_config()->set_game("go5");
    return grpc::Status::OK;
  }

  grpc::Status FetchModel(grpc::ServerContext* /*context*/,
                          const v1::FetchModelRequest* request,
                          grpc::ServerWriter<v1::ModelChunk>* writer) override {
    if (!models_.contains(request->id())) return {grpc::NOT_FOUND, "gone"};
    const std::string& file = models_.at(request->id());
    for (size_t start = 0; start < file.size(); start += kChunkBytes) {
      v1::ModelChunk chunk;
      chunk.set_data(file.substr(start, kChunkBytes));
      chunk.set_crc32c(Checksum(chunk.data()));
      writer->Write(chunk);
    }
    return grpc::Status::OK;
  }

 private:
  static constexpr size_t kChunkBytes = 4096;

  std::map<uint64_t, std::string> models_;
};

// Serves on a free port of the loopback interface for as long as it lives.
class Serving {
 public:
  explicit Serving(grpc::Service& service)
      : server_(grpc::ServerBuilder()
                    .AddListeningPort("127.0.0.1:0",
                                      grpc::InsecureServerCredentials(), &port_)
                    .RegisterService(&service)
                    .BuildAndStart()) {}

  std::string address() const { return absl::StrCat("127.0.0.1:", port_); }

 private:
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace spar

#endif  // SPAR_TESTS_SUPPORT_SCRIPTED_LEARNER_H_
