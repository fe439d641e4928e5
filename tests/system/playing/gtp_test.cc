#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::HasSubstr;
using ::testing::MatchesRegex;

// Arguments for a shell that becomes the engine. `rest` may redirect.
Words EngineInShell(const std::string& rest) {
  return {"-c", "exec \"$0\" engine go9 " + rest, SparBinary().string()};
}

std::string GtpReplies(const std::string& flags, const std::string& commands) {
  const ScratchFolder folder;
  folder.Write("commands", commands);
  const Finished finished =
      Process(folder.path(), "/bin/sh", EngineInShell(flags + " <commands"))
          .Wait();
  EXPECT_EQ(finished.exit_status, 0);
  // Which backend is tried first depends on the processor and its load.
  EXPECT_THAT(finished.errors,
              MatchesRegex("([^\n]* is too rough for this network[^\n]*\n)*"));
  return finished.output;
}

// An engine whose input stays open, and whose replies can be read as they come.
class SparGtpLive : public testing::Test {
 protected:
  SparGtpLive() {
    mkfifo((folder_ / "input").c_str(), S_IRWXU);
    engine_ = std::make_unique<Process>(
        folder_.path(), "/bin/sh",
        EngineInShell("--threads 2 --ponder <input >&2"));
    input_.open(folder_ / "input");
  }

  void SendAndAwait(const std::string& lines, const std::string& reply) {
    input_ << lines << "\n" << std::flush;
    WaitUntil(reply,
              [&] { return absl::StrContains(engine_->errors(), reply); });
  }

  ScratchFolder folder_;
  std::unique_ptr<Process> engine_;
  std::ofstream input_;
};

TEST_F(SparGtpLive, AnalysisEndsWithAnEmptyLineOrTheEndOfTheInput) {
  SendAndAwait("1 kata-analyze 1 ownership true", " ownership ");
  SendAndAwait("", "\n\n");
  SendAndAwait("2 lz-analyze 1", "\n\n=2 \ninfo move ");
  input_.close();
  const Finished finished = engine_->Wait();
  EXPECT_EQ(finished.exit_status, 0);
  EXPECT_THAT(finished.errors, testing::EndsWith("\n\n"));
}

TEST_F(SparGtpLive, QuitEndsPondering) {
  SendAndAwait("1 genmove B", "=1 ");
  SendAndAwait("2 quit", "=2 \n\n");
  EXPECT_EQ(engine_->Wait().exit_status, 0);
}

TEST_F(SparGtpLive, SigtermEndsALongThought) {
  SendAndAwait("time_settings 0 3600 1\nlz-genmove_analyze B 1", "info move ");
  EXPECT_EQ(engine_->SignalAndWait(SIGTERM).exit_status, 0);
}

TEST(SparGtp, StartsWithTheGameAndTheNameThatItIsGiven) {
  EXPECT_EQ(GtpReplies("--game go7,scoring=territory,komi=0.5 "
                       "--gtp-name Other --gtp-version 0.17",
                       "name\r\nversion\r\nfixed_handicap 2\n"
                       "final_status_list alive\nfinal_score"),
            "= Other\n\n= 0.17\n\n= C3 E5\n\n= E5\nC3\n\n= B+46.5\n\n");
}

TEST(SparGtp, ASeedFixesTheMoves) {
  const std::string commands = "genmove B\nlz-genmove_analyze W 10000\n";
  const std::string replies = GtpReplies("--seed 5", commands);
  EXPECT_THAT(replies,
              MatchesRegex("= [A-J][1-9]\n\n= \ninfo .*\nplay ..\n\n"));
  EXPECT_EQ(GtpReplies("--seed 5", commands), replies);
}

// Black has the five columns on the left and White the rest, with a dead stone
// of each colour behind the other's wall.
std::string TwoWalls() {
  std::string commands = "play W A1\nplay B J9\n";
  for (int row = 1; row <= 9; ++row)
    absl::StrAppend(&commands, "play B E", row, "\nplay W F", row, "\n");
  return commands;
}

TEST(SparGtp, TheShippedNetworkLiftsDeadStones) {
  EXPECT_THAT(
      GtpReplies("", TwoWalls() + "final_status_list dead\nfinal_score"),
      testing::EndsWith("= J9\nA1\n\n= B+2\n\n"));
}

const Path kReportedInputs =
    std::filesystem::absolute("tests/fixtures/reported");

TEST(SparGtp, CountsSekisAndGroupsThatTheNetworkMisjudges) {
  for (const auto& [file, replies] :
       {std::pair("seki-straight-five.sgf", "= B+7.5\n\n= H8\nB6\n\n"),
        {"seki-one-eye-each.sgf", "= W+7.5\n\n= D7\nH5\n\n"},
        {"seki-eye-territory.sgf", "= W+11.5\n\n= \n\n"},
        {"false-eye.sgf", "= W+18.5\n\n= \n\n"},
        {"living-corner.sgf", "= B+46\n\n"}}) {
    EXPECT_THAT(
        GtpReplies("",
                   absl::StrCat("loadsgf ", (kReportedInputs / file).string(),
                                "\nfinal_score\nfinal_status_list dead")),
        HasSubstr(replies))
        << file;
  }
}

TEST(SparGtp, ASetUpByPlayIsNoHandicap) {
  EXPECT_THAT(
      GtpReplies("",
                 Must(ReadFile(kReportedInputs / "set-up-by-play.gtp", 1000))),
      testing::EndsWith("= W+2\n\n"));
}

// Whether the engine finds just the dead stones of one of online-go's games.
bool FindsTheDeadOf(const nlohmann::json& game) {
  const std::vector<std::string> board = game["board"];
  const std::vector<std::string> owners = game["correct_ownership"];
  std::string commands = absl::StrCat("boardsize ", board.size(), "\n");
  std::map<std::string, bool> dead;
  for (size_t y = 0; y < board.size(); ++y) {
    for (size_t x = 0; x < board.size(); ++x) {
      const char colour = absl::ascii_toupper(board[y][x]);
      if (colour == ' ') continue;
      const std::string vertex =
          absl::StrFormat("%c%d", "ABCDEFGHJKLMNOPQRST"[x], board.size() - y);
      absl::StrAppendFormat(&commands, "play %c %s\n", colour, vertex);
      if (owners[y][x] != '*') dead[vertex] = owners[y][x] != colour;
    }
  }
  const std::set<std::string> listed =
      absl::StrSplit(GtpReplies("", commands + "final_status_list dead"),
                     absl::ByAsciiWhitespace());
  return std::ranges::all_of(dead, [&](const auto& stone) {
    return listed.contains(stone.first) == stone.second;
  });
}

TEST(SparGtp, FindsTheDeadInAllButOneOfOnlineGosGames) {
  const char* goban = std::getenv("SPAR_GOBAN");
  if (goban == nullptr)
    GTEST_SKIP() << "SPAR_GOBAN does not name a checkout of online-go/goban";
  const Path folder = Path(goban) / "test/autoscore_test_files";
  std::vector<Path> right;
  std::vector<Path> wrong;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const Path& file = entry.path();
    if (file.extension() != ".json") continue;
    const auto game = nlohmann::json::parse(Must(ReadFile(file, 1 << 20)));
    (FindsTheDeadOf(game) ? right : wrong).push_back(file);
  }
  EXPECT_GE(right.size(), 30) << testing::PrintToString(wrong);
}

TEST(SparGtp, AnswersAnEarlyPassWithAStone) {
  for (const char* flags : {"--visits 1", "--visits 200", "--friendly-pass",
                            "--game go9,scoring=territory"}) {
    EXPECT_THAT(GtpReplies(flags,
                           "play B E5\ngenmove W\nplay B pass\ngenmove W\n"
                           "final_status_list dead"),
                MatchesRegex(".*\n= [A-J][1-9]\n\n= \n\n"))
        << flags;
  }
}

// White's upper right is dead, but a ko bars Black from its liberties.
TEST(SparGtp, WithNoRulesItWaitsOutAKoToCaptureTheDead) {
  const ScratchFolder folder;
  const Path game = folder.Write(
      "ko.sgf",
      "(;SZ[9]KM[7]AB[ca:ea][ha][ia][db][fb][dc][fc][gc][ed][fd][id][ce][ee]"
      "[ge][he][bf:ff][hf][if][ag][bg][fg][gg][ch:eh][ci]AW[ba][fa][ga][bb][cb]"
      "[gb][hb][ac][cc][hc][ic][bd:dd][gd][hd][ae][be][de][af][hg][ig][fh][gh]"
      "[ih][di:fi][hi];W[ie])");
  EXPECT_THAT(GtpReplies("--visits 64 --seed 1",
                         "loadsgf " + game.string() + "\ngenmove B"),
              MatchesRegex("= \n\n= [A-J][1-9]\n\n"));
}

// White leads by 0.5 by territory, and Black has a dead stone.
TEST(SparGtp, WithNoRulesItKeepsAWinByTerritory) {
  std::string commands = "komi 8.5\nplay B J9\nplay B B5\nplay W H5\n";
  for (int row = 1; row <= 9; ++row)
    absl::StrAppend(&commands, "play B E", row, "\nplay W F", row, "\n");
  EXPECT_THAT(GtpReplies("", commands + "play B pass\ngenmove W\n"
                                        "kgs-rules japanese\nfinal_score"),
              testing::EndsWith("= pass\n\n= \n\n= W+0.5\n\n"));
}

// Black wins as the board stands only thanks to J9, and with that lifted only
// once the gap at F5 is walled off.
TEST(SparGtp, ClosesItsBorderBeforeItPasses) {
  std::string commands = "komi 0.5\nplay B J9\n";
  for (int row = 1; row <= 9; ++row) {
    absl::StrAppend(&commands, "play W G", row, "\n");
    if (row != 5) absl::StrAppend(&commands, "play B F", row, "\n");
  }
  commands += "play B E4\nplay B E6\n";
  for (int turn = 0; turn < 40; ++turn) commands += "play W pass\ngenmove B\n";
  commands += "final_score";
  for (const char* flags : {"--seed 1", "--seed 1 --friendly-pass"})
    EXPECT_THAT(GtpReplies(flags, commands),
                MatchesRegex(".*= pass\n\n= B\\+[.0-9]+\n\n"));
}

TEST(SparGtp, RefusesFlagsThatMakeNoSense) {
  const ScratchFolder folder;
  for (const auto& [arguments, cause] :
       {std::pair<Words, std::string>{{"engine", "english", "--ponder"},
                                      "--ponder is for Go"},
        {{"engine", "go9", "--game", "go25"}, "board size from 2 to 19"},
        {{"engine", "go9", "--lag", "nan"}, "not a number from 0 to 60"}}) {
    const Finished finished = Spar(folder, arguments);
    EXPECT_EQ(finished.exit_status, 2);
    EXPECT_THAT(finished.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace spar
