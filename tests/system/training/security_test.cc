#include <csignal>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "proto/service.pb.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class SystemSecurity : public testing::Test {
 protected:
  SystemSecurity() { OutputOf(folder_, {"credentials", "keys"}); }

  std::unique_ptr<Process> Start(Words words) {
    words.insert(words.end(), {"--threads", "1", "--credentials", "keys"});
    return std::make_unique<Process>(folder_.path(), SparBinary(), words);
  }

  std::string Text(const Path& file) {
    return std::string(
        absl::StripAsciiWhitespace(Must(ReadFile(folder_ / file, 1 << 20))));
  }

  // The rest of the line of its log that has `words`.
  static std::string After(Process& process, std::string_view words) {
    AwaitLog(process, words);
    const std::string log = process.errors();
    const size_t begin = log.find(words) + words.size();
    return log.substr(begin, log.find('\n', begin) - begin);
  }

  nlohmann::json Status() {
    return nlohmann::json::parse(OutputOf(
        folder_,
        {"status", "@run/address", "--json", "--credentials", "keys"}));
  }

  ScratchFolder folder_;
};

TEST_F(SystemSecurity, TheRolesWorkOverTlsAndShowNoSecret) {
  const auto actor =
      Start({"actor", "--learner", "@run/address", "--log-acknowledgements"});
  const auto learner = Start({"learner", "go5", "--dir", "run"});
  AwaitLog(*actor, "acknowledged");
  const nlohmann::json worker = Status()["workers"].at(0);
  EXPECT_EQ(worker["role"], "actor");
  EXPECT_NE(worker["backend"], "");
  EXPECT_GT(worker["positions_per_second"], 0);
  const std::string status =
      OutputOf(folder_, {"status", "run", "--credentials", "keys"});
  EXPECT_THAT(status, testing::ContainsRegex("actor .* positions/s, heard"));
  EXPECT_THAT(Spar(folder_, {"status", "run"}).errors,
              HasSubstr("files alone"));

  folder_.Write("wrong/ca.pem", Text("keys/ca.pem"));
  folder_.Write("wrong/token", "not-the-token-of-this-run");
  const Finished refused = Spar(
      folder_,
      {"evaluator", "--learner", "@run/address", "--credentials", "wrong"});
  EXPECT_EQ(refused.exit_status, 2);
  EXPECT_THAT(refused.errors, HasSubstr("the token is wrong or missing"));
  EXPECT_EQ(Status()["refused_calls"], 1);

  std::string shown = status + refused.errors;
  for (Process* role : {actor.get(), learner.get()}) {
    const Finished finished = role->SignalAndWait(SIGTERM);
    EXPECT_EQ(finished.exit_status, 0) << finished.errors;
    shown += finished.output + finished.errors;
  }
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(folder_ / "run")) {
    if (file.is_regular_file()) shown += Must(ReadFile(file, 1 << 30));
  }
  const Words key = absl::StrSplit(Text("keys/learner.key"), '\n');
  for (const std::string& secret : {Text("keys/token"), key.at(2)})
    EXPECT_EQ(shown.find(secret), std::string::npos);
}

TEST_F(SystemSecurity, TrainHandsItsCredentialsToItsOwnWorkers) {
  const Finished finished =
      Start({"train", "go5", "--dir", "run", "--until-games", "4", "--set",
             "gate.final_seconds=1"})
          ->Wait();
  EXPECT_EQ(finished.exit_status, 0) << finished.errors;
  EXPECT_GE(RunCount(folder_, "games"), 4);
}

TEST_F(SystemSecurity, GrpcurlGetsNothingButHealthWithoutTheToken) {
  const char* grpcurl = std::getenv("SPAR_GRPCURL");
  if (grpcurl == nullptr) GTEST_SKIP() << "SPAR_GRPCURL names no grpcurl";
  const auto learner =
      Start({"learner", "go5", "--dir", "run", "--health", "127.0.0.1:0"});
  const std::string probe = After(*learner, "health checks at ");
  const std::string address = After(*learner, "listening on ");
  const auto call = [&](Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    const Finished finished = Process(folder_.path(), grpcurl, words).Wait();
    return finished.output + finished.errors;
  };
  const Words tls = {"-cacert", "keys/ca.pem", "-authority", "spar-learner"};
  const auto with_token = [&tls](const std::string& token) {
    Words words = tls;
    words.insert(words.end(), {"-H", "authorization: Bearer " + token});
    return words;
  };
  const Words member = with_token(Text("keys/token"));
  EXPECT_THAT(call(member, {address, "list"}),
              testing::AllOf(HasSubstr("spar.v1.Learner\n"),
                             HasSubstr("grpc.health.v1.Health\n")));
  EXPECT_THAT(call(member, {address, "spar.v1.Learner/GetStatus"}),
              HasSubstr(R"("game": "go5")"));

  // With the schema in hand, a call does not depend on reflection.
  call(member, {"-protoset-out", "schema", address, "describe"});
  const auto invoke = [&](const Words& who, const std::string& where,
                          const std::string& method) {
    return call(who, {"-protoset", "schema", where, method});
  };
  const google::protobuf::ServiceDescriptor& service =
      *v1::Caller::descriptor()->file()->service(0);
  for (const Words& stranger : {tls, with_token(std::string(64, '0'))}) {
    EXPECT_THAT(call(stranger, {address, "list"}),
                HasSubstr("Unauthenticated"));
    for (int i = 0; i < service.method_count(); ++i) {
      const std::string method(service.method(i)->full_name());
      EXPECT_THAT(invoke(stranger, address, method),
                  HasSubstr("Unauthenticated"))
          << method;
    }
    EXPECT_THAT(invoke(stranger, address, "grpc.health.v1.Health/Check"),
                HasSubstr(R"("SERVING")"));
  }

  const Words plain = {"-plaintext"};
  EXPECT_THAT(invoke({"-plaintext", "-d", R"({"service": "spar.v1.Learner"})"},
                     probe, "grpc.health.v1.Health/Check"),
              HasSubstr(R"("SERVING")"));
  EXPECT_THAT(invoke(plain, probe, "spar.v1.Learner/GetStatus"),
              HasSubstr("Unimplemented"));
  EXPECT_THAT(call(plain, {probe, "list"}), Not(HasSubstr("spar.v1")));
}

}  // namespace
}  // namespace spar
