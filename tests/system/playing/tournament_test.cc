#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/tiny_model.h"
#include "tests/system/run.h"

namespace spar {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class SystemTournament : public testing::Test {
 protected:
  // Its words are parted by spaces.
  static Words Command(std::string_view words) {
    return absl::StrSplit(absl::StrCat("match --precision float32 ", words),
                          ' ');
  }
  std::string Play(std::string_view words) {
    return OutputOf(folder_, Command(words));
  }
  std::string Refusal(std::string_view words) {
    const Finished finished = Spar(folder_, Command(words));
    EXPECT_EQ(finished.exit_status, 2) << finished.errors;
    return finished.errors;
  }
  std::string Read(const Path& name) {
    return Must(ReadFile(folder_ / name, 1 << 30));
  }
  static Words LinesOf(const std::string& text) {
    return absl::StrSplit(text, '\n', absl::SkipEmpty());
  }

  ScratchFolder folder_;
};

TEST_F(SystemTournament, ASeedRepeatsItInEveryGameWhateverTheThreads) {
  for (const std::string players :
       {"go5 go9,visits=4 go9,visits=1",
        "english english,visits=4 alphabeta,depth=1",
        "backgammon backgammon,ply=0 backgammon,ply=0"}) {
    const auto play = [&](const std::string& more) {
      std::filesystem::remove(folder_ / "games");
      const std::string result = Play(absl::StrCat(
          players, " random --games 6 --seed 3 --json --records games ", more));
      EXPECT_EQ(LinesOf(result).size(), 3);
      return result + Read("games");
    };
    EXPECT_EQ(play("--threads 3 --parallel-games 2"), play("--threads 1"));
  }
}

TEST_F(SystemTournament, AGauntletHasALineForEachOpponentWithJointRatings) {
  const Words lines = LinesOf(
      Play("english alphabeta,depth=3 random random --gauntlet --games 8 "
           "--seed 1 --json"));
  ASSERT_EQ(lines.size(), 2);
  const auto last = nlohmann::json::parse(lines[1]);
  EXPECT_EQ(last["players"][0], "alphabeta,depth=3");
  EXPECT_EQ(last["ratings"][0], 0);
  EXPECT_LT(last["ratings"][1], -200);
  EXPECT_GT(last["ratings_error95"][1], 0);
}

TEST_F(SystemTournament, ResumesAfterAnyEndAndWithNoSeed) {
  for (const std::string game : {"go5", "english", "backgammon"}) {
    const std::string match = game + " random random random --json --records ";
    for (const int signal : {SIGINT, SIGKILL}) {
      const auto size = [&] {
        return exists(folder_ / game) ? file_size(folder_ / game) : 0;
      };
      const uintmax_t before = size();
      Process running(folder_.path(), SparBinary(),
                      Command(match + game + " --threads 2 --games 1000000"));
      WaitUntil("games are recorded", [&] { return size() > before + 5000; });
      running.SignalAndWait(signal);
    }
    const std::string torn = Read(game).substr(0, Read(game).size() - 30);
    folder_.Write(game, torn);

    const int64_t games =
        (Words(absl::StrSplit(torn, "check=")).size() / 3) + 200;
    const std::string limit = absl::StrCat(" --games ", games - (games % 2));
    const std::string resumed = Play(absl::StrCat(match, game, limit));
    const auto seed = static_cast<int64_t>(Field(LinesOf(resumed)[0], "seed"));
    EXPECT_EQ(Play(absl::StrCat(match, "fresh", limit, " --seed ", seed)),
              resumed);
    EXPECT_EQ(LinesOf(Read(game)).size(), LinesOf(Read("fresh")).size());
    std::filesystem::remove(folder_ / "fresh");
  }
}

TEST_F(SystemTournament, RefusesTheRecordsOfAnotherMatch) {
  folder_.Write("net", TinyModelFile("go5", 1));
  const std::string rest = " random --games 2 --records games.sgf";
  Play("go5 net,visits=2" + rest);
  const std::string records = Read("games.sgf");
  EXPECT_THAT(Refusal("go5,komi=0 net,visits=2" + rest),
              HasSubstr("cannot resume from games.sgf: it holds a match with "
                        "another game or other rules"));
  EXPECT_THAT(Refusal("go5 net,visits=3" + rest), HasSubstr("other players"));
  EXPECT_THAT(Refusal("go5 net,visits=2 --clock 9" + rest),
              HasSubstr("another --clock"));
  folder_.Write("net", TinyModelFile("go5", 2));
  EXPECT_THAT(Refusal("go5 net,visits=2" + rest), HasSubstr("another network"));
  EXPECT_EQ(Read("games.sgf"), records);
}

TEST_F(SystemTournament, ResumesAgainstAnEngineOnlyWhileItsFilesAreTheSame) {
  const auto write_engine = [this](std::string_view move) {
    permissions(folder_.Write(
                    "engine",
                    absl::StrCat(
                        "#!/bin/sh\necho >>e.log\nwhile read -r word rest; do\n"
                        "[ $word = genmove ] && printf '= ",
                        move, "\\n\\n' || printf '=\\n\\n'\ndone\n")),
                std::filesystem::perms::owner_all);
  };
  const auto match = [this] {
    return Spar(folder_,
                {"match", "go5", "random", "gtp:./engine --weights=w e.log",
                 "--games", "2", "--records", "games.sgf"})
        .errors;
  };
  write_engine("resign");
  folder_.Write("w", "1");
  match();
  EXPECT_THAT(match(), HasSubstr("resuming from the 2 games"));
  folder_.Write("w", "2");
  EXPECT_THAT(match(), HasSubstr("files have changed"));
  folder_.Write("w", "1");
  write_engine("RESIGN");
  EXPECT_THAT(match(), HasSubstr("files have changed"));
}

TEST_F(SystemTournament, OpensFromPdnAndFindsTheRepeatedGames) {
  // In each of these every move is forced.
  folder_.Write("book.pdn",
                "[FEN \"B:W14:B9\"] *\n[FEN \"W:W22:B14\"] 22-18 *\n");
  const std::string match = "english random random --openings book.pdn ";
  const std::string result =
      Play(match + "--games 10 --records out.pdn --json");
  EXPECT_EQ(Field(result, "repeated_games"), 6);
  EXPECT_THAT(result, HasSubstr(R"("distinct_pairs":[0,0,2,0,0])"));
  EXPECT_THAT(Read("out.pdn"),
              AllOf(HasSubstr("[FEN \"W:W22:B14\"]\n\n1... 22-18"),
                    HasSubstr("[Round \"10\"]")));
  EXPECT_EQ(LinesOf(OutputOf(folder_, {"replay", "out.pdn"})).size(), 10);
  EXPECT_THAT(Play(match + "--sprt 0,5"),
              AllOf(HasSubstr("undecided, as the games only repeat"),
                    HasSubstr("vary the games with more --openings")));
}

TEST_F(SystemTournament, RefusesOpeningsThatItCannotPlay) {
  folder_.Write(
      "book.pdn",
      "[GameType \"20\"] 32-28 *\n[GameType \"21\"][FEN \"B:W14:B9\"] 9x18 *");
  EXPECT_THAT(Refusal("english random random --openings book.pdn"),
              AllOf(HasSubstr("book.pdn:1: game 1: it is international, not"),
                    HasSubstr("book.pdn:2: game 2: it is played to the end")));
  EXPECT_THAT(Refusal("backgammon random random --openings book.pdn"),
              HasSubstr("takes no --openings"));
}

TEST_F(SystemTournament, TestsBackgammonOnPointsWithTheGivenErrorRates) {
  const std::string test = " --sprt 0,50 --sprt-on points";
  EXPECT_THAT(Play("backgammon backgammon,ply=0 random --seed 1 --sprt-alpha "
                   "0.01 --sprt-beta 0.1 --sprt-model normalized" +
                   test),
              AllOf(HasSubstr("pairs by points, from -6 to +6: "),
                    HasSubstr("normalized Elo on points, with bounds -2.29 and "
                              "4.50: pass")));
  EXPECT_THAT(Refusal("backgammon,match=3 random random" + test),
              HasSubstr("is won or lost"));
}

TEST_F(SystemTournament, AClockThatRunsOutIsAForfeit) {
  const std::string result = Play(
      "international alphabeta,depth=8 random --clock 0.001 --games 2 --json");
  EXPECT_EQ(Field(result, "forfeits"), 2);
  EXPECT_THAT(result, HasSubstr(R"("forfeit_causes":[{"time":)"));
  EXPECT_THAT(Refusal("go5 random random --clock 1m"),
              HasSubstr("--clock 1m: "));
}

TEST_F(SystemTournament, ResumesHoweverAModelIsSpeltOrNamed) {
  folder_.Write("a.safetensors", TinyModelFile("go5", 1));
  const auto match = [](std::string_view player, int games) {
    return absl::StrCat("go5 ", player, " random --records m.sgf --games ",
                        games);
  };
  Play(match("a.safetensors,visits=2", 2));
  EXPECT_THAT(Play(match("./a.safetensors,name=mine,visits=2", 4)),
              AllOf(HasSubstr("mine against random"), HasSubstr("4 games")));
  EXPECT_THAT(Read("m.sgf"),
              AllOf(HasSubstr("PB[a.safetensors"), HasSubstr("PB[mine]")));
  EXPECT_THAT(Refusal(match("a.safetensors,visits=2,cpuct=2", 6)),
              HasSubstr("other players"));
}

// The first release knew a match's players by their spelling.
TEST_F(SystemTournament, ResumesRecordsThatKnowThePlayersBySpelling) {
  std::filesystem::copy_file("tests/fixtures/players-as-spelt.sgf",
                             folder_ / "m.sgf");
  const Finished resumed =
      Spar(folder_, Command("go2 random random --games 4 --records m.sgf"));
  EXPECT_EQ(resumed.exit_status, 0);
  EXPECT_THAT(resumed.errors, HasSubstr("resuming from the 2 games"));
}

TEST_F(SystemTournament, TheSearchsConstantsChangeItsGames) {
  const auto games = [this](std::string_view options) {
    std::filesystem::remove(folder_ / "m.sgf");
    Play(absl::StrCat("go5 go9,visits=16,name=a", options,
                      " go9,visits=16 --games 6 --seed 1 --records m.sgf"));
    Words moves = LinesOf(Read("m.sgf"));
    std::erase_if(moves,
                  [](const std::string& line) { return line[0] != ';'; });
    return moves;
  };
  const Words usual = games("");
  EXPECT_EQ(games(",cpuct=1.1,temperature=1.6"), usual);
  EXPECT_NE(games(",cpuct=5"), usual);
  EXPECT_NE(games(",temperature=0.5"), usual);
}

TEST_F(SystemTournament, AnUnknownOptionIsNamedAsOne) {
  for (const char* player :
       {"go9,visit=3", "go9,visit=3,seconds=1", "go9,visits=2,visit=3"}) {
    EXPECT_THAT(Refusal(absl::StrCat("go5 random ", player)),
                HasSubstr("'visit=3' is no option of a player"));
  }
  EXPECT_THAT(Refusal("go5 random nowhere,visit=3"), HasSubstr("no model"));
  EXPECT_THAT(Refusal("backgammon random backgammon,cpuct=1"),
              HasSubstr("expectimax"));
}

TEST_F(SystemTournament, SharesPoolIntoTheResultOfOneProcess) {
  const std::string match =
      "english alphabeta,depth=2 alphabeta,depth=1 --json --threads 1";
  const auto share = [&](std::string_view more) {
    return Command(absl::StrCat(match, " --records m.pdn ", more));
  };
  const std::string whole = Play(match + " --seed 0 --games 42");
  // As on machines that share no folder.
  OutputOf(folder_, share("--games 42 --share 3/3"));
  std::filesystem::rename(folder_ / "m.3of3.pdn", folder_ / "away.pdn");
  EXPECT_EQ(Field(OutputOf(folder_, share("--games 42 --share 1/3")), "games"),
            14);
  EXPECT_EQ(Field(OutputOf(folder_, share("--games 42 --share 2/3")), "games"),
            28);
  std::filesystem::rename(folder_ / "away.pdn", folder_ / "m.3of3.pdn");
  EXPECT_EQ(OutputOf(folder_, share("--games 42")), whole);
  EXPECT_EQ(Read("m.pdn"), "");

  // Neither could end by itself.
  const std::string verdict = Play(match + " --seed 0 --sprt 0,20");
  Process one(folder_.path(), SparBinary(), share("--sprt 0,20 --share 1/2"));
  Process other(folder_.path(), SparBinary(), share("--sprt 0,20 --share 2/2"));
  EXPECT_GT(Field(verdict, "games"), 42);
  EXPECT_EQ(one.Wait().output, verdict);
  EXPECT_EQ(other.Wait().output, verdict);

  EXPECT_THAT(Refusal("english random random --records m.pdn"),
              HasSubstr("other players"));
  EXPECT_THAT(Refusal("english random random --records n.pdn --share 0/2"),
              HasSubstr("I from 1 to N"));
}

TEST_F(SystemTournament, AShareOfAnEndlessTestWaitsForTheOthers) {
  const std::string match =
      "go5 random random --sprt 0,100 --records m.sgf --share ";
  Process early(folder_.path(), SparBinary(), Command(match + "2/2"));
  AwaitLog(early, "waiting for a share");
  const std::string result = Play(match + "1/2");
  EXPECT_THAT(result, HasSubstr("fail"));
  EXPECT_EQ(early.Wait().output, result);
}

}  // namespace
}  // namespace spar
