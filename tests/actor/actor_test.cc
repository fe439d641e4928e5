#include "actor/actor.h"

#include <atomic>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scripted_learner.h"
#include "tests/support/tiny_model.h"

namespace spar::actor {
namespace {

using Games = std::vector<v1::GameRecord>;

// Wants one model until games arrive, and then another with other settings.
struct Collector : ScriptedLearner {
  grpc::Status GetStatus(grpc::ServerContext* /*context*/,
                         const v1::GetStatusRequest* /*request*/,
                         v1::RunStatus* reply) override {
    reply->set_games(earlier_games);
    return grpc::Status::OK;
  }

  grpc::Status AwaitModel(grpc::ServerContext* /*context*/,
                          const v1::AwaitModelRequest* /*request*/,
                          v1::AwaitModelReply* reply) override {
    absl::SleepFor(absl::Milliseconds(10));
    const absl::MutexLock lock(mutex);
    *reply->mutable_model() = batches.empty() ? first : second;
    reply->mutable_self_play()->set_parallel_games(2);
    reply->mutable_self_play()->set_simulations(8);
    reply->mutable_self_play()->set_considered_moves(batches.empty() ? 4 : 2);
    return grpc::Status::OK;
  }

  grpc::Status SubmitGames(grpc::ServerContext* /*context*/,
                           const v1::SubmitGamesRequest* request,
                           v1::SubmitGamesReply* /*reply*/) override {
    const absl::MutexLock lock(mutex);
    batches.emplace_back(request->games().begin(), request->games().end());
    return answer();
  }

  absl::Status RunOneActor() {
    const Serving serving(*this);
    options.learner = serving.address();
    options.backend = {.backend = "winograd", .precision = "float32"};
    options.seed = 1;
    CoreBudget budget(1);
    return RunActor(options, budget, stop.get_token());
  }

  const v1::ModelInfo first = AddModel(TinyModelFile("go5", 1));
  const v1::ModelInfo second = AddModel(TinyModelFile("go5", 2));
  ActorOptions options;
  int64_t earlier_games = 0;
  std::function<grpc::Status()> answer;
  std::stop_source stop;
  absl::Mutex mutex;
  std::vector<Games> batches;
};

TEST(Actor, SendsGamesAgainUntilTheyAreAcknowledged) {
  Collector learner;
  learner.answer = [&learner] {
    if (learner.batches.size() == 3) learner.stop.request_stop();
    return learner.batches.size() == 2 || learner.batches.size() > 3
               ? grpc::Status::OK
               : grpc::Status(grpc::UNAVAILABLE, "busy");
  };
  Must(learner.RunOneActor());

  const std::vector<Games>& batches = learner.batches;
  ASSERT_GE(batches.size(), 4);
  EXPECT_EQ(batches[0].front().sequence(), 1);
  EXPECT_EQ(batches[1].front().sequence(), 1);
  EXPECT_EQ(batches[2].front().sequence(), batches[1].back().sequence() + 1);
  // These were handed in after the stop.
  EXPECT_EQ(batches[3].front().sequence(), batches[2].front().sequence());
}

TEST(Actor, PlaysOnThroughPushBackUntilItsOutboxIsFullAndLosesNoGame) {
  Collector learner;
  std::atomic<bool> full = false;
  std::atomic<bool> told = false;
  learner.options.outbox_bytes = 20'000;
  learner.options.log = [&](std::string_view line) {
    if (absl::StrContains(line, "the outbox is full")) full = true;
    if (absl::StrContains(line, "holding ours back")) told = true;
  };
  uint64_t acknowledged = 0;
  std::optional<int64_t> played_when_full;
  learner.answer = [&] {
    grpc::Status behind(grpc::RESOURCE_EXHAUSTED, "behind");
    if (!full || !told) return behind;
    const int64_t played = learner.options.counts->games_played;
    if (!played_when_full) {
      played_when_full = played;
      return behind;
    }
    if (!learner.stop.stop_requested()) {
      EXPECT_EQ(played, *played_when_full);
    }
    learner.stop.request_stop();
    EXPECT_LE(learner.batches.back().front().sequence(), acknowledged + 1);
    acknowledged = learner.batches.back().back().sequence();
    return grpc::Status::OK;
  };
  Must(learner.RunOneActor());
  EXPECT_EQ(acknowledged, learner.options.counts->games_played);
  EXPECT_GT(learner.options.counts->failed_calls, 0);
}

TEST(Actor, HandsInEveryFinishedGameWhenItIsStopped) {
  Collector learner;
  std::atomic<uint64_t> acknowledged = 0;
  // The first call fails only once more games wait, and the stop has come.
  learner.answer = [&] {
    const uint64_t last = learner.batches.back().back().sequence();
    if (!learner.stop.stop_requested()) {
      while (std::cmp_less_equal(learner.options.counts->games_played.load(),
                                 last)) {
        absl::SleepFor(absl::Milliseconds(1));
      }
      learner.stop.request_stop();
      return grpc::Status(grpc::UNAVAILABLE, "not now");
    }
    acknowledged = last;
    return grpc::Status::OK;
  };
  Must(learner.RunOneActor());
  EXPECT_EQ(learner.batches.back().front().sequence(), 1);
  EXPECT_EQ(acknowledged, learner.options.counts->games_played);
}

TEST(Actor, TakesUpTheLearnersNewModel) {
  Collector learner;
  learner.answer = [&learner] {
    if (learner.batches.back().back().model() == learner.second.id()) {
      learner.stop.request_stop();
    }
    return grpc::Status::OK;
  };
  Must(learner.RunOneActor());
  EXPECT_EQ(learner.batches.front().front().model(), learner.first.id());
  EXPECT_EQ(learner.batches.back().back().model(), learner.second.id());
}

std::vector<uint64_t> FirstGameAfter(int64_t earlier_games) {
  Collector learner;
  learner.earlier_games = earlier_games;
  learner.answer = [] {
    return grpc::Status(grpc::FAILED_PRECONDITION, "bye");
  };
  EXPECT_THAT(ErrorOf(learner.RunOneActor()), testing::HasSubstr("says: bye"));
  const auto& moves = learner.batches.front().front().moves();
  return {moves.begin(), moves.end()};
}

TEST(Actor, ASeedRepeatsTheStartOfARunButAResumedRunPlaysNewGames) {
  EXPECT_EQ(FirstGameAfter(0), FirstGameAfter(0));
  EXPECT_NE(FirstGameAfter(0), FirstGameAfter(100));
}

}  // namespace
}  // namespace spar::actor
