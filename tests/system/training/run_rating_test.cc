#include <csignal>
#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/storage/database/sqlite.h"
#include "nlohmann/json.hpp"
#include "tests/support/tiny_model.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

// Null before there is a run.
nlohmann::json RunStatusAt(const ScratchFolder& folder,
                           const std::string& where) {
  const Finished status = Spar(folder, {"status", where, "--json"});
  return status.exit_status == 0 ? nlohmann::json::parse(status.output)
                                 : nlohmann::json();
}

int64_t BoutsIn(const Path& database) {
  int64_t bouts = 0;
  Must(learner::Sqlite::FromFile(database))
      .Run("SELECT count(*) FROM bouts", {},
           [&](const learner::Sqlite::Row& row) { bouts = row.Integer(0); })
      .IgnoreError();
  return bouts;
}

TEST(SystemRunRating, TheCurveAndTheAnchorsShowLiveAndInTheFolder) {
  const ScratchFolder folder;
  Process train(folder.path(), SparBinary(),
                {"train", "go5", "--dir", "run", "--threads", "2", "--set",
                 "gate={rule: OFF min_seconds: 1 visits: 2}", "--set",
                 R"(rating={compute_share: 0.25 anchors: "nobodys"})",
                 "--anchor", "broken=gtp:false"});
  AwaitLog(train, "anchor broken failed");
  nlohmann::json live;
  WaitUntil("three networks and random are rated", [&] {
    live = RunStatusAt(folder, "@run/address");
    return live["curve"].size() >= 3 && live["anchors"][0]["elo"].is_number();
  });
  EXPECT_GT(live["elo_error95"], 0);
  EXPECT_EQ(live["promotions"], live["candidates"]);
  EXPECT_EQ(live["anchors"][0]["playable"], true);
  EXPECT_THAT(OutputOf(folder, {"status", "run"}),
              testing::AllOf(HasSubstr("to network 0"),
                             HasSubstr("nobodys: no evaluator can play it"),
                             HasSubstr("broken failed: ")));
  const Finished stopped = train.SignalAndWait(SIGINT);
  EXPECT_EQ(stopped.exit_status, 0);
  EXPECT_THAT(stopped.output, HasSubstr("30 --anchor 'broken=gtp:false'\n"));

  nlohmann::json stored = RunStatusAt(folder, "run");
  EXPECT_GE(stored["rating_games"], live["rating_games"]);
  EXPECT_EQ(stored["curve"].back()["elo"], stored["elo"]);
  EXPECT_TRUE(stored["anchors"][2]["elo"].is_null());
}

TEST(SystemRunRating, AnEvaluatorOfItsOwnRatesTheRunAgainstGnuGo) {
  if (!std::filesystem::exists("/usr/games/gnugo")) GTEST_SKIP() << "no GNU Go";
  const ScratchFolder folder;
  Process learner(folder.path(), SparBinary(),
                  {"learner", "go5", "--dir", "run", "--set",
                   "rating.anchors=gnugo", "--set", "gate.visits=2"});
  const Process evaluator(
      folder.path(), SparBinary(),
      {"evaluator", "--learner", "@run/address", "--threads", "1", "--anchor",
       "gnugo=gtp:/usr/games/gnugo --mode gtp --chinese-rules --level 1"});
  AwaitLog(learner, "listening");
  WaitUntil("GNU Go is rated above an untrained network", [&] {
    const nlohmann::json elo = RunStatusAt(folder, "run")["anchors"][0]["elo"];
    return elo.is_number() && elo > 0;
  });
}

TEST(SystemRunRating, AnAnchorThatChangesUnderItsNameStartsAfresh) {
  const ScratchFolder folder;
  Process learner(
      folder.path(), SparBinary(),
      {"learner", "go5", "--dir", "run", "--set", "rating.max_pairs=1", "--set",
       "rating.anchors=old", "--set", "gate.visits=2"});
  AwaitLog(learner, "listening");
  // Each player gets one pair, and so a new one adds a row to `bouts`.
  int64_t players = 0;
  const auto rate = [&](const std::string& player) {
    const Process evaluator(folder.path(), SparBinary(),
                            {"evaluator", "--learner", "@run/address",
                             "--threads", "1", "--anchor", "old=" + player});
    ++players;
    WaitUntil(player + " is rated",
              [&] { return BoutsIn(folder / "run/run.db") == players; });
    EXPECT_EQ(RunStatusAt(folder, "run")["anchors"][0]["rating_games"], 2);
  };
  folder.Write("net", TinyModelFile("go5", 1));
  rate("net,visits=1");
  rate("net,visits=2");
  folder.Write("net", TinyModelFile("go5", 2));
  rate("net,visits=2");
  const std::string log = learner.SignalAndWait(SIGINT).errors;
  const std::vector<std::string> parts = absl::StrSplit(log, "set aside");
  EXPECT_EQ(parts.size(), 3) << log;
}

TEST(SystemRunRating, ASpellWithoutPromotionIsLoggedAndShownWithItsCause) {
  const ScratchFolder folder;
  Process learner(folder.path(), SparBinary(),
                  {"learner", "go5", "--dir", "run", "--set",
                   "gate={stall_seconds: 0.2 min_seconds: 0}"});
  AwaitLog(learner, "no games are arriving");
  EXPECT_EQ(learner.SignalAndWait(SIGINT).exit_status, 0);
  EXPECT_EQ(RunStatusAt(folder, "run")["stall"]["cause"], "no_games");
  EXPECT_THAT(OutputOf(folder, {"status", "run"}),
              HasSubstr("no promotion for"));
}

TEST(SystemRunRating, BadAnchorsAreRefusedBeforeARunIsMade) {
  const ScratchFolder folder;
  for (const auto& [option, value, error] :
       {std::tuple("--set", "rating.anchors=gtp:gnugo", "--anchor NAME=PLAYER"),
        {"--anchor", "gtp:gnugo --mode gtp", "expected NAME=PLAYER"},
        {"--anchor", "random=gtp:gnugo", "built in"},
        {"--anchor", "old=nofile.safetensors", "--anchor old: "},
        {"--anchor", "old=go9,visits=0", "visits"}}) {
    const Finished refused = Spar(folder, {"train", "go5", option, value});
    EXPECT_EQ(refused.exit_status, 2);
    EXPECT_THAT(refused.errors, HasSubstr(error));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "runs"));
}

}  // namespace
}  // namespace spar
