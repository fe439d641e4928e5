#include <csignal>
#include <filesystem>
#include <string>
#include <tuple>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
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
