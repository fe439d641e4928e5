// Draughts and backgammon, from training to a match.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

TEST(SystemDraughts, AShortRunOfEitherKindOfNetworkBeatsItsFirstNetwork) {
  const ScratchFolder folder;
  folder.Write("residual.txtpb", "game: 'english' networks {}");
  for (const auto& [config, games] :
       {std::pair{"english", "1000"}, {"residual.txtpb", "250"}}) {
    OutputOf(folder,
             {"train", config, "--dir", games, "--until-games", games, "--seed",
              "1", "--threads", "2", "--set", "training.batch_size=64", "--set",
              "gate.final_seconds=300"});
    const std::string run = games;
    const std::string match =
        OutputOf(folder, {"match", "english", run + ",visits=4",
                          run + "/models/000000.safetensors,visits=4",
                          "--games", "100", "--seed", "1", "--json"});
    EXPECT_GE(Field(match, "score"), 0.75) << match;
  }
  EXPECT_THAT(Spar(folder, {"train", "english", "--from", "250"}).errors,
              HasSubstr("and the config's is an NNUE"));
}

TEST(SystemDraughts, EachShippedNetworkBeatsAShallowSearch) {
  const ScratchFolder folder;
  for (const std::string game :
       {"english", "losing", "polish", "international"}) {
    const std::string match = OutputOf(
        folder, {"match", game, game + ",visits=16", "alphabeta,depth=2",
                 "--games", "20", "--seed", "1", "--json"});
    EXPECT_GE(Field(match, "score"), 0.75) << match;
  }
}

TEST(SystemDice, AShortRunLearnsAndItsGateCountsPoints) {
  const ScratchFolder folder;
  OutputOf(folder, {"train", "backgammon", "--dir", "run", "--until-games",
                    "2000", "--seed", "1", "--threads", "2", "--set",
                    "networks=[{blocks: 2 channels: 32 value_hidden: 16}]",
                    "--set", "gate.final_seconds=300"});
  EXPECT_THAT(OutputOf(folder, {"status", "run"}),
              HasSubstr("points per game"));
  const std::string match =
      OutputOf(folder, {"match", "backgammon", "run,ply=0", "random", "--games",
                        "200", "--seed", "1", "--keep-luck", "--json"});
  EXPECT_GE(Field(match, "points_per_game"), 1) << match;
}

TEST(SystemDice, TheSameDiceMakeAPlayerExactlyEqualToItself) {
  const ScratchFolder folder;
  const std::string match =
      OutputOf(folder, {"match", "backgammon,match=3", "backgammon,ply=0",
                        "backgammon,ply=0", "--games", "4", "--json"});
  EXPECT_EQ(Field(match, "score"), 0.5);
  EXPECT_EQ(Field(match, "points_per_game"), 0);
  EXPECT_GT(Field(match, "rounds"), 4);
}

TEST(SystemDice, TakingOutLuckNarrowsTheErrorBar) {
  const ScratchFolder folder;
  const std::string match = OutputOf(
      folder, {"match", "backgammon", "backgammon,ply=1", "backgammon,ply=0",
               "--games", "30", "--seed", "1", "--json"});
  EXPECT_LT(Field(match, "points_error95"),
            Field(match, "raw_points_error95") / 2)
      << match;
}

TEST(SystemPlayers, APlayerOfAnotherGameIsRefused) {
  const ScratchFolder folder;
  const auto error = [&](const std::string& game, const std::string& player) {
    const Finished refused = Spar(folder, {"match", game, player, "random"});
    EXPECT_EQ(refused.exit_status, 2);
    return refused.errors;
  };
  EXPECT_THAT(error("go9", "alphabeta"),
              HasSubstr("it plays draughts, not go9"));
  EXPECT_THAT(error("losing", "english"),
              HasSubstr("plays english, not losing"));
  EXPECT_THAT(error("english", "english,ply=1"),
              HasSubstr("give visits or seconds"));
}

TEST(SystemDraughts, FindsTheWinningOneOfTwoCapturesWithTheSameEnds) {
  const ScratchFolder folder;
  EXPECT_THAT(OutputOf(folder, {"analyse", "international", "--position",
                                "W:WK4:B13,20,32,37", "--json"}),
              HasSubstr(R"("moves":[{"move":"4x31x42x15")"));
}

}  // namespace
}  // namespace spar
