#include <sys/stat.h>

#include <atomic>
#include <filesystem>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "base/files.h"
#include "engine/gtp/player.h"
#include "engine/players/baselines.h"
#include "evaluator/evaluator.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/scripted_learner.h"
#include "tests/support/tiny_model.h"

namespace spar::evaluator {
namespace {

// Hands out one bout against each of `anchors`, where an empty name stands for
// a network, and stops the evaluator once all are reported.
struct BoutLearner : ScriptedLearner {
  BoutLearner() {
    options.backend = {.backend = "winograd", .precision = "float32"};
    options.spare_share = 1;
  }

  grpc::Status Join(grpc::ServerContext* context,
                    const v1::JoinRequest* request,
                    v1::JoinReply* reply) override {
    reply->mutable_config()->mutable_rating()->mutable_anchors()->Assign(
        anchors.begin(), anchors.end());
    const grpc::Status status = ScriptedLearner::Join(context, request, reply);
    reply->mutable_config()->set_game(game_name);
    return status;
  }

  grpc::Status LeaseBout(grpc::ServerContext* /*context*/,
                         const v1::LeaseBoutRequest* request,
                         v1::LeaseBoutReply* reply) override {
    const absl::MutexLock lock(mutex);
    caller = request->caller();
    if (leased == anchors.size()) return grpc::Status::OK;
    v1::Bout& bout = *reply->mutable_bout();
    bout.set_pairs(2);
    bout.set_visits(2);
    *bout.mutable_player() = model;
    *bout.mutable_network() = model;
    if (!anchors[leased].empty()) bout.set_anchor(anchors[leased]);
    bout.set_id(++leased);
    return grpc::Status::OK;
  }

  grpc::Status ReportBout(grpc::ServerContext* /*context*/,
                          const v1::ReportBoutRequest* request,
                          v1::ReportBoutReply* /*reply*/) override {
    const absl::MutexLock lock(mutex);
    reports.push_back(*request);
    if (reports.size() == anchors.size()) stop.request_stop();
    return grpc::Status::OK;
  }

  // A gate match opens on `gate_opener`, and its first result ends the test.
  grpc::Status LeasePairs(grpc::ServerContext* /*context*/,
                          const v1::LeasePairsRequest* /*request*/,
                          v1::LeasePairsReply* reply) override {
    SleepFor(absl::InfiniteDuration(), gate_opener.get_token());
    *reply->mutable_match()->mutable_candidate() = model;
    *reply->mutable_match()->mutable_opponent() = model;
    reply->add_pairs(0);
    return grpc::Status::OK;
  }

  grpc::Status ReportPairs(grpc::ServerContext* /*context*/,
                           const v1::ReportPairsRequest* request,
                           v1::ReportPairsReply* reply) override {
    reply->mutable_totals()->mutable_pairs()->Resize(5, 0);
    reply->mutable_totals()->set_open(true);
    gate_pairs += request->results_size();
    if (gate_pairs > 0) stop.request_stop();
    return grpc::Status::OK;
  }

  // A GTP engine that makes the file "started", and does this at each genmove.
  std::string Engine(const std::string& on_genmove) const {
    const Path script = folder.Write(
        "engine", absl::StrCat("#!/bin/sh\n: >'", started.string(),
                               "'\nwhile read -r word rest; do\n"
                               "[ \"$word\" = genmove ] && { ",
                               on_genmove, "; }\nprintf '=\\n\\n'\ndone\n"));
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return script.string();
  }

  void Allow(
      const std::string& name, const std::string& command,
      const std::shared_ptr<const engine::Adjudicator>& judge = nullptr) {
    options.anchors[name] = [=](const std::shared_ptr<const Game>& game) {
      return Anchor{
          Must(engine::NewGtpPlayer(name, *game, command, absl::Minutes(5))),
          judge};
    };
  }

  void RunOneEvaluator() {
    const Serving serving(*this);
    options.learner = serving.address();
    CoreBudget budget(1);
    const absl::Status status = RunEvaluator(options, budget, stop.get_token());
    gate_opener.request_stop();  // The server waits for its calls to end.
    Must(status);
  }

  const ScratchFolder folder;
  const Path started = folder / "started";
  std::string game_name = "go5";
  v1::ModelInfo model = AddModel(TinyModelFile("go5", 1));
  EvaluatorOptions options;
  std::vector<std::string> anchors;

  std::stop_source stop;
  std::stop_source gate_opener;
  std::atomic<int> gate_pairs = 0;
  absl::Mutex mutex;
  size_t leased = 0;
  v1::Caller caller;
  std::vector<v1::ReportBoutRequest> reports;
};

TEST(Rater, PlaysWholeBoutsAgainstNetworksBaselinesAndItsOwnAnchors) {
  BoutLearner learner;
  learner.Allow("quitter", learner.Engine("printf '= resign\\n\\n'; continue"));
  learner.anchors = {"", "random", "quitter"};
  learner.RunOneEvaluator();
  for (const v1::ReportBoutRequest& report : learner.reports) {
    EXPECT_EQ(report.failure(), "");
    EXPECT_EQ(report.results_size(), 2);
    EXPECT_GT(report.seconds(), 0);
  }
  EXPECT_EQ(learner.reports.at(2).results(0).as_second(), 1);
  EXPECT_TRUE(std::filesystem::exists(learner.started));
  EXPECT_THAT(learner.caller.anchors(),
              testing::UnorderedElementsAre("random", "quitter"));
}

TEST(Rater, ReportsFingerprintsThatNoEarlyResignationsShare) {
  BoutLearner learner;
  learner.game_name = "go3";  // It has so few openings that some recur.
  learner.model = learner.AddModel(TinyModelFile("go3", 1));
  learner.Allow("quitter", learner.Engine("printf '= resign\\n\\n'; continue"));
  learner.anchors.assign(30, "quitter");
  learner.RunOneEvaluator();
  std::set<uint64_t> fingerprints;
  for (const v1::ReportBoutRequest& report : learner.reports) {
    for (const v1::PairResult& pair : report.results())
      fingerprints.insert(pair.fingerprint());
  }
  EXPECT_EQ(fingerprints.size(), 60);
}

TEST(Rater, SaysWhoPlaysAnAnchorAgainAfterEachOfItsBouts) {
  BoutLearner learner;
  learner.options.anchors["fickle"] =
      [](const std::shared_ptr<const Game>& game) {
        return Anchor{.player = engine::NewRandomPlayer(*game),
                      .identity = [count = std::make_shared<int>()] {
                        return absl::StrCat(++*count);
                      }};
      };
  learner.anchors = {"fickle", "fickle"};
  learner.RunOneEvaluator();
  EXPECT_NE(learner.reports.at(0).caller().anchor_players().at(1),
            learner.reports.at(1).caller().anchor_players().at(1));
}

TEST(Rater, AnAnchorsGamesAreCountedByItsJudgeAndNotByItsOpponent) {
  struct EvenJudge : engine::Adjudicator {
    absl::StatusOr<engine::Adjudication> Count(
        const State& /*state*/) const override {
      return engine::Adjudication{};
    }
  };
  BoutLearner learner;
  learner.Allow("passer", learner.Engine("printf '= pass\\n\\n'; continue"),
                std::make_shared<EvenJudge>());
  learner.anchors = {"passer"};
  learner.RunOneEvaluator();
  ASSERT_EQ(learner.reports.at(0).results_size(), 2);
  for (const v1::PairResult& pair : learner.reports[0].results()) {
    EXPECT_EQ(pair.as_first(), 0);
    EXPECT_EQ(pair.as_second(), 0);
  }
}

TEST(Rater, NothingThatTheLearnerSaysStartsAProgramOrOpensAFile) {
  BoutLearner learner;
  const std::string engine = learner.Engine("exit");
  learner.Allow("mine", engine);
  learner.anchors = {
      "gtp:" + engine,
      "hub:" + engine,
      engine,
      "mine --level 1",
      "mine,level=1",
      "mine=gtp:" + engine,
      "random,gtp:" + engine,
      "gnubg",
      "gnubg,ply=0",
      "go9",
      learner.folder.Write("a.safetensors", TinyModelFile("go5", 2))};
  learner.RunOneEvaluator();
  EXPECT_EQ(learner.reports.size(), learner.anchors.size());
  for (const v1::ReportBoutRequest& report : learner.reports) {
    EXPECT_THAT(report.failure(), testing::HasSubstr("no --anchor"));
    EXPECT_EQ(report.results_size(), 0);
  }
  EXPECT_FALSE(std::filesystem::exists(learner.started));
}

TEST(Rater, AnAnchorThatCrashesOrWillNotStartGivesNoResults) {
  BoutLearner learner;
  learner.Allow("crasher", learner.Engine("printf '\\377' >&2; exit 1"));
  learner.Allow("absent", (learner.folder / "absent").string());
  learner.anchors = {"crasher", "absent", ""};
  learner.RunOneEvaluator();
  ASSERT_EQ(learner.reports.size(), 3);
  EXPECT_EQ(learner.reports[0].forfeits(), 2);
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(learner.reports[i].results_size(), 0);
    EXPECT_NE(learner.reports[i].failure(), "");
  }
  EXPECT_EQ(learner.reports[2].results_size(), 2);
}

TEST(Rater, TheGateIsPlayedOnTheOnlyCoreWhileAnAnchorHangs) {
  BoutLearner learner;
  const Path hung = learner.folder / "hung";
  ASSERT_EQ(mkfifo(hung.c_str(), 0600), 0);
  learner.Allow("hanger", learner.Engine(absl::StrCat(": >'", hung.string(),
                                                      "'; exec sleep 1000")));
  const std::jthread opener([&] {
    Must(ReadFile(hung, /*max_bytes=*/1));  // Waits for the engine to open it.
    learner.gate_opener.request_stop();
  });
  learner.anchors = {"hanger"};
  learner.RunOneEvaluator();
  EXPECT_EQ(learner.gate_pairs, 1);
  EXPECT_THAT(learner.reports, testing::IsEmpty());
}

TEST(Rater, ASlowBuiltInAnchorIsInterruptedAndOtherBoutsGoOn) {
  BoutLearner learner;
  learner.game_name = "english";
  learner.model = learner.AddModel(TinyModelFile("english", 1));
  learner.options.sleep = [](absl::Duration time, const std::stop_token& stop) {
    // The limit on a bout of two pairs passes at once.
    return time == absl::Seconds(40) || SleepFor(time, stop);
  };
  learner.options.spare_share = 1e-9;
  learner.anchors = {"alphabeta,depth=20", ""};
  learner.RunOneEvaluator();
  EXPECT_THAT(learner.reports.at(0).failure(), testing::HasSubstr("too slow"));
  EXPECT_EQ(learner.reports.at(0).results_size(), 0);
  EXPECT_EQ(learner.reports.at(1).results_size(), 2);
}

TEST(Rater, RestsOnceItHasUsedItsShare) {
  BoutLearner learner;
  learner.options.spare_share = 1e-9;
  learner.anchors = {"", ""};
  learner.options.sleep = [&](absl::Duration time,
                              const std::stop_token& stop) {
    if (time > absl::Minutes(10) && time != absl::InfiniteDuration())
      learner.stop.request_stop();
    return SleepFor(time, stop);
  };
  learner.RunOneEvaluator();
  EXPECT_EQ(learner.leased, 1);
}

}  // namespace
}  // namespace spar::evaluator
