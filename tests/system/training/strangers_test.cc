#include <grpcpp/create_channel.h>
#include <unistd.h>

#include <string>

#include "absl/cleanup/cleanup.h"
#include "engine/process/tcp.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "proto/health.grpc.pb.h"
#include "rpc/retrying_client.h"
#include "tests/support/status.h"
#include "tests/system/run.h"

namespace spar {
namespace {

class SystemStrangers : public testing::Test {
 protected:
  void SetUp() override {
    if (geteuid() != 0) GTEST_SKIP() << "only root can act as another user";
  }

  static auto AsNobody(const auto& work) {
    constexpr uid_t kNobody = 65534;
    EXPECT_EQ(seteuid(kNobody), 0);
    const absl::Cleanup back = [] { EXPECT_EQ(seteuid(0), 0); };
    return work();
  }

  static std::string AddressAfter(Process& process, std::string_view words) {
    AwaitLog(process, words);
    const std::string log = process.errors();
    const std::string rest = log.substr(log.find(words) + words.size());
    return rest.substr(0, rest.find_first_of("/\n "));
  }

  static grpc::StatusCode Pause(const std::string& address) {
    grpc::ClientContext context;
    v1::PauseTrainingReply reply;
    return rpc::Dial(address)->PauseTraining(&context, {}, &reply).error_code();
  }

  // The first line of the answer, or the error.
  static std::string Send(const std::string& address, const std::string& text) {
    engine::LineSocket socket(Must(Socket::Connect(address)));
    socket.WriteLine(text).IgnoreError();
    const absl::StatusOr<std::string> answer = socket.ReadLine();
    return answer.ok() ? *answer : ErrorOf(answer);
  }

  ScratchFolder folder_;
};

TEST_F(SystemStrangers, ALearnerTellsAnotherUserItsHealthAndNoMore) {
  for (const char* listen : {"127.0.0.1:0", "localhost:0"}) {
    Process learner(folder_.path(), SparBinary(),
                    {"learner", "go5", "--dir", "run", "--listen", listen});
    const std::string address = AddressAfter(learner, "listening on ");
    EXPECT_EQ(AsNobody([&] { return Pause(address); }), grpc::UNAUTHENTICATED);
    EXPECT_TRUE(AsNobody([&] {
      grpc::ClientContext context;
      grpc::health::v1::HealthCheckResponse reply;
      grpc::ChannelArguments direct;
      direct.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
      return grpc::health::v1::Health::NewStub(
                 grpc::CreateCustomChannel(
                     address, grpc::InsecureChannelCredentials(), direct))
          ->Check(&context, {}, &reply)
          .ok();
    }));
    EXPECT_EQ(Pause(address), grpc::OK);
    EXPECT_EQ(RunCount(folder_, "refused_calls"), 1);
  }
}

TEST_F(SystemStrangers, AnInsecureLearnerServesAnyUser) {
  Process learner(folder_.path(), SparBinary(),
                  {"learner", "go5", "--dir", "run", "--insecure"});
  const std::string address = AddressAfter(learner, "listening on ");
  EXPECT_EQ(AsNobody([&] { return Pause(address); }), grpc::OK);
}

TEST_F(SystemStrangers, ThePageOnLoopbackIsForItsOwner) {
  Process page(folder_.path(), SparBinary(), {"serve", "go9", "--http", "0"});
  const std::string address = AddressAfter(page, "http://");
  const std::string request = "GET / HTTP/1.1\r\nHost: " + address + "\r\n\r";
  EXPECT_THAT(AsNobody([&] { return Send(address, request); }),
              testing::HasSubstr("403"));
  EXPECT_THAT(Send(address, request), testing::HasSubstr("200"));
}

TEST_F(SystemStrangers, AnEngineOnLoopbackIsForItsOwner) {
  Process engine(folder_.path(), SparBinary(),
                 {"engine", "backgammon", "--listen", "0"});
  const std::string address = AddressAfter(engine, "listening on ");
  EXPECT_EQ(AsNobody([&] { return Send(address, "board:"); }),
            "it closed the connection");
  EXPECT_THAT(Send(address, "board:"), testing::StartsWith("Error: "));
}

}  // namespace
}  // namespace spar
