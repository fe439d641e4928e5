#include "tests/support/plugins.h"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/system/process.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::HasSubstr;

class SparPlugins : public testing::Test {
 protected:
  ~SparPlugins() override {
    unsetenv("SPAR_GAME_PATH");
    unsetenv("FAULT");
  }

  static void PutOnPath(const std::string& game) {
    setenv("SPAR_GAME_PATH", PluginFile(game).c_str(), /*replace=*/1);
  }

  std::string Train(const std::string& game, const std::string& games) {
    return OutputOf(folder_, {"train", game, "--dir", "run", "--until-games",
                              games, "--seed", "1", "--set", "gate.rule=OFF",
                              "--set", "rating.max_pairs=0"});
  }

  // Of `spar`, which must be $0.
  Finished Shell(const std::string& script) {
    return Process(folder_.path(), "/bin/sh", {"-c", script, SparBinary()})
        .Wait();
  }

  std::string Refusal(const Words& arguments) {
    const Finished run = Spar(folder_, arguments);
    EXPECT_EQ(run.exit_status, 2) << run.errors;
    return run.errors;
  }

  ScratchFolder folder_;
};

TEST_F(SparPlugins, ANewGameBuildsWithTheSystemsCompilerAndLearns) {
  if (!std::filesystem::exists("/usr/bin/c++"))
    GTEST_SKIP() << "no /usr/bin/c++";
  EXPECT_THAT(
      OutputOf(folder_, {"new-game", "mine"}),
      HasSubstr("c++ -std=c++17 -O2 -shared -fPIC mine/mine.cc -o mine.so"));
  const Finished build = Shell(
      "env -i PATH=/usr/bin c++ -std=c++17 -O2 -shared -fPIC mine/mine.cc -o "
      "mine.so");
  ASSERT_EQ(build.exit_status, 0) << build.errors;
  EXPECT_THAT(OutputOf(folder_, {"check-game", "mine.so", "--games", "50"}),
              HasSubstr("kept its promises in 50 random games"));
  EXPECT_THAT(Train("mine.so", "4000"), HasSubstr("export SPAR_GAME_PATH="));
  EXPECT_GT(
      Field(OutputOf(folder_, {"match", "mine.so", "run,visits=1", "random",
                               "--games", "200", "--seed", "1", "--json"}),
            "score"),
      0.7);
  EXPECT_THAT(
      Shell(R"(printf 'play %s\n' a1 a2 b1 b2 c1 | sed '$a final_score' |)"
            R"( SPAR_GAME_PATH=. "$0" engine run)")
          .output,
      testing::EndsWith("= B+\n\n"));
  EXPECT_THAT(Refusal({"new-game", "mine"}), HasSubstr("exists already"));
  EXPECT_THAT(Refusal({"new-game", "../x"}), HasSubstr("cannot name a game"));
  EXPECT_THAT(Refusal({"new-game", "go9"}), HasSubstr("built-in"));
}

TEST_F(SparPlugins, AGameOfDiceWithNoBoardLearnsAndIsAnalysed) {
  PutOnPath("pig");
  Train("pig", "2000");
  const auto analyse = [&](const std::string& position) {
    return nlohmann::json::parse(OutputOf(
        folder_, {"analyse", "run", "--position", position, "--json"}));
  };
  EXPECT_EQ(analyse("2")["moves"][0]["move"], "roll");
  const auto ahead = analyse("6 roll 6 roll 6 roll 6");
  EXPECT_EQ(ahead["moves"][0]["move"], "hold");
  EXPECT_EQ(ahead["value"], 1);
  EXPECT_GT(ahead["moves"][1]["value"], 0);
  EXPECT_GT(analyse("6 roll 6 roll 6 roll")["value"], 0.5);
  EXPECT_THAT(
      Shell(R"(printf 'genmove\nplay 2\ngenmove b\nroll\n' | "$0" engine run)")
          .output,
      testing::MatchesRegex(
          "\\? the dice must roll first\n\n= \n\n= roll\n\n= [1-6]\n\n"));
}

TEST_F(SparPlugins, AGameWithItsOwnPartsHasThemEverywhere) {
  PutOnPath("pawns");
  EXPECT_THAT(
      OutputOf(folder_, {"check-game", "pawns", "--games", "9"}),
      HasSubstr(
          "members: Piece, Step, Caption, Opening, WriteRecord, Answer."));
  Train("pawns", "100");
  EXPECT_THAT(Must(ReadFile(folder_ / "run/config.txtpb", 1 << 20)),
              HasSubstr("simulations: 12"));
  for (const char* games : {"2", "4"}) {
    OutputOf(folder_, {"match", "pawns", "run,visits=8", "random", "--games",
                       games, "--records", "games.pawns"});
  }
  EXPECT_EQ(std::ranges::count(OutputOf(folder_, {"replay", "games.pawns",
                                                  "--game", "pawns", "--json"}),
                               '\n'),
            4);
  EXPECT_EQ(
      Shell(R"(printf '1 play b a1-a2\nplay b b1-b2\ncount P\nundo\nundo\n)"
            R"(legal_moves\nto_move\nquit\nname\n' | "$0" engine run)")
          .output,
      "=1 \n\n? wrong colour; to move: white\n\n= 3\n\n= \n\n"
      "? cannot undo\n\n"
      "= a1-a2 a1-b2 b1-a2 b1-b2 b1-c2 c1-b2 c1-c2\n\n= black\n\n= \n\n");
  EXPECT_THAT(Shell(R"(echo b1 b2 | "$0" play run --visits 8)").output,
              HasSubstr(" 1 P . P\n   a b c\n"));
}

TEST_F(SparPlugins, TrainingRefusesAnUnsoundGameBeforeItWritesAnything) {
  for (const auto& [fault, cause] :
       {std::pair{"crash", "faulty: the game crashed"},
        {"index", "have one policy index, after these moves"},
        {"setting", "the settings of faulty"}}) {
    setenv("FAULT", fault, /*replace=*/1);
    EXPECT_THAT(Refusal({"train", PluginFile("faulty")}), HasSubstr(cause));
    EXPECT_NE(
        Spar(folder_, {"check-game", PluginFile("faulty"), "--games", "9"})
            .exit_status,
        0);
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "runs"));
}

TEST_F(SparPlugins, OtherRulesOrAnotherEncodingAreRefusedWithTheCause) {
  PutOnPath("faulty");
  Process learner(folder_.path(), SparBinary(),
                  {"learner", "faulty", "--dir", "run"});
  AwaitLog(learner, "listening on");
  for (const auto& [fault, cause] :
       {std::pair{"other rules", "has other rules"},
        {"other encoding", "has another encoding"}}) {
    setenv("FAULT", fault, /*replace=*/1);
    for (const char* role : {"actor", "evaluator"})
      EXPECT_THAT(Refusal({role, "--learner", "@run/address"}),
                  HasSubstr(cause));
    EXPECT_THAT(Refusal({"analyse", "run", "--position", ""}),
                HasSubstr(cause));
  }
  learner.SignalAndWait(SIGTERM);
  EXPECT_THAT(Refusal({"train", "faulty", "--dir", "run"}),
              HasSubstr("has another encoding"));
  unsetenv("FAULT");
  Train("faulty", "20");
  EXPECT_GE(RunCount(folder_, "games"), 20);
}

TEST_F(SparPlugins, NoFileCanMakeSparLoadALibrary) {
  const std::string library = PluginFile("pig");
  Train(library, "20");
  for (const char* copy : {"pig.so", "run/pig.so"})
    std::filesystem::copy_file(library, folder_ / copy);
  setenv("SPAR_GAME_PATH", ":", /*replace=*/1);
  folder_.Write("c.txtpb", "game: \"" + library + "\"");
  folder_.Write("g.sgf", "(;GM[0]GAME[" + library + "])");
  for (const Words& command : {Words{"analyse", "run", "--position", ""},
                               {"train", "c.txtpb"},
                               {"replay", "g.sgf"}})
    EXPECT_THAT(Refusal(command), HasSubstr("SPAR_GAME_PATH"));
  EXPECT_GE(RunCount(folder_, "games"), 20);
}

TEST_F(SparPlugins, AFileThatIsNoPluginIsRefused) {
  folder_.Write("text.so", "hello");
  EXPECT_THAT(Refusal({"train", "text.so"}), HasSubstr("cannot load the game"));
  const Path other = SparBinary().parent_path() / "../lib/libspar.so";
  EXPECT_THAT(Refusal({"perft", other, "1"}), HasSubstr("holds no game"));
}

}  // namespace
}  // namespace spar
