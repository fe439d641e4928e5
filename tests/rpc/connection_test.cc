#include "rpc/connection.h"

#include <atomic>
#include <optional>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/scripted_learner.h"

namespace spar::rpc {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

void Ignore(std::string_view /*line*/) {}

TEST(Connection, WaitsForALearnerAndFollowsItsFileToANewPort) {
  const ScratchFolder folder;
  std::optional<ScriptedLearner> learner;
  std::optional<Serving> serving;
  std::vector<std::string> log;
  // A learner starts each time that the worker has found none.
  const auto on_log = [&](std::string_view line) {
    log.emplace_back(line);
    if (serving.has_value()) return;
    serving.emplace(learner.emplace());
    folder.Write("address", serving->address());
  };
  Connection connection("@" + (folder / "address").string(), v1::ROLE_ACTOR,
                        on_log);
  EXPECT_EQ(Must(connection.Join({})).game(), "go5");
  serving.reset();
  EXPECT_EQ(Must(connection.Join({})).game(), "go5");
  EXPECT_THAT(log, ElementsAre(StartsWith("waiting"), StartsWith("reached"),
                               StartsWith("waiting"), StartsWith("reached")));
}

TEST(Connection, AStopEndsACallThatTheLearnerHolds) {
  struct Holder : ScriptedLearner {
    grpc::Status AwaitModel(grpc::ServerContext* context,
                            const v1::AwaitModelRequest* /*request*/,
                            v1::AwaitModelReply* /*reply*/) override {
      stop.request_stop();
      while (!context->IsCancelled()) absl::SleepFor(absl::Milliseconds(1));
      return grpc::Status::OK;
    }
    std::stop_source stop;
  } learner;
  const Serving serving(learner);
  Connection connection(serving.address(), v1::ROLE_ACTOR, Ignore);
  EXPECT_TRUE(absl::IsCancelled(
      connection.AwaitModel(0, learner.stop.get_token()).status()));
}

TEST(Connection, EveryCallHasADeadlineAndALateOneIsRepeated) {
  struct Late : ScriptedLearner {
    grpc::Status Join(grpc::ServerContext* context,
                      const v1::JoinRequest* request,
                      v1::JoinReply* reply) override {
      EXPECT_LT(absl::FromChrono(context->deadline()),
                absl::Now() + absl::Seconds(31));
      if (calls++ == 0) return {grpc::DEADLINE_EXCEEDED, "late"};
      return ScriptedLearner::Join(context, request, reply);
    }
    std::atomic<int> calls = 0;
  } learner;
  const Serving serving(learner);
  Must(Connection(serving.address(), v1::ROLE_ACTOR, Ignore).Join({}));
  EXPECT_EQ(learner.calls, 2);
}

TEST(Connection, AServerWithoutTheCallIsAnErrorAndNotAnOutage) {
  v1::Learner::Service stranger;
  const Serving serving(stranger);
  Connection connection(serving.address(), v1::ROLE_ACTOR, Ignore);
  EXPECT_THAT(ErrorOf(connection.Join({})),
              HasSubstr("is not a learner of this version"));
}

TEST(Connection, ADamagedOrShortDownloadIsFetchedAgain) {
  struct Garbler : ScriptedLearner {
    grpc::Status FetchModel(
        grpc::ServerContext* context, const v1::FetchModelRequest* request,
        grpc::ServerWriter<v1::ModelChunk>* writer) override {
      const int call = calls++;
      if (call >= 3) {
        return ScriptedLearner::FetchModel(context, request, writer);
      }
      // A bad chunk, then a short file, then the wrong file.
      v1::ModelChunk chunk;
      chunk.set_data(std::string(call == 2 ? 10'000 : 10, 'x'));
      chunk.set_crc32c(call == 0 ? 0 : Checksum(chunk.data()));
      writer->Write(chunk);
      return grpc::Status::OK;
    }
    std::atomic<int> calls = 0;
  } learner;
  const std::string file(10'000, 'w');
  v1::ModelInfo model = learner.AddModel(file);
  const Serving serving(learner);
  Connection connection(serving.address(), v1::ROLE_ACTOR, Ignore);
  EXPECT_EQ(Must(connection.FetchModel(model, {})), file);
  EXPECT_EQ(learner.calls, 4);

  model.set_id(99);
  EXPECT_TRUE(absl::IsNotFound(connection.FetchModel(model, {}).status()));
}

}  // namespace
}  // namespace spar::rpc
