#include <algorithm>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/tiny_model.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

int Lines(const std::string& text) { return std::ranges::count(text, '\n'); }

TEST(SystemRecords, ReplayReportsABadGameAndReadsTheOthers) {
  const ScratchFolder folder;
  folder.Write("club.pdn",
               "\xEF\xBB\xBF[GameType \"21\"]\r\n1. 11-15 22-18 2. 9-13 *\r\n"
               "[Black \"Ren\xE9\"][FEN \"B:W14:B9\"]\r\n1. 9x18 1-0\r\n");
  const Finished replay = Spar(folder, {"replay", "club.pdn", "--json"});
  EXPECT_EQ(replay.exit_status, 2);
  EXPECT_EQ(replay.output,
            R"({"game":"english","moves":1,"final":"W:W:B18","result":"1-0",)"
            R"("players":["René",""],"number":2,"line":3})"
            "\n");
  EXPECT_THAT(replay.errors,
              StartsWith("error: club.pdn:2: game 1, move 2: 9-13 is illegal: "
                         "Black must capture with 15x22\n"));
}

TEST(SystemRecords, ReplayRefusesAFileThatHoldsNoGame) {
  const ScratchFolder folder;
  folder.Write("chess.txt", "(;GM[3];W[e2e4])");
  folder.Write("empty.pdn", "");
  folder.Write("wide.pdn", std::string("[\0A\0", 4));
  std::filesystem::resize_file(folder.Write("huge.pdn", ""), 65 << 20);
  for (const auto& [file, cause] : {std::pair{"chess.txt", "GM[3]"},
                                    {"empty.pdn", "no games"},
                                    {"wide.pdn", "not text"},
                                    {"huge.pdn", "limit"},
                                    {"absent.pdn", "cannot read"}}) {
    const Finished replay = Spar(folder, {"replay", file});
    EXPECT_EQ(replay.exit_status, 2);
    EXPECT_THAT(replay.errors, HasSubstr(cause));
  }
}

TEST(SystemRecords, AMatchsRecordsReplay) {
  const ScratchFolder folder;
  OutputOf(folder, {"match", "polish", "random", "random", "--games", "4",
                    "--records", "games.pdn"});
  const std::string replay = OutputOf(folder, {"replay", "games.pdn"});
  EXPECT_EQ(Lines(replay), 4);
  EXPECT_THAT(replay, StartsWith("game 1, line 1: polish, random - random, "));
}

TEST(SystemRecords, AnalyseReviewsAFileAndWritesItAnnotated) {
  const ScratchFolder folder;
  folder.Write("net.safetensors", TinyModelFile("english", 1));
  folder.Write("in.pdn", "[FEN \"B:W17:B9\"] 9-14 17x10 *\n32-28 *");
  const Finished review =
      Spar(folder, {"analyse", "net.safetensors", "in.pdn", "--visits", "20",
                    "--json", "--out", "out.pdn", "--backend", "winograd"});
  EXPECT_EQ(review.exit_status, 2);
  EXPECT_THAT(review.errors,
              HasSubstr("in.pdn:2: game 2: the network plays english, not "
                        "international"));
  EXPECT_EQ(Lines(review.output), 3);
  EXPECT_THAT(Must(ReadFile(folder / "out.pdn", 1 << 10)),
              HasSubstr("1. 9-14?? {[Spar ??] blunder: -1.00 instead of"));
  EXPECT_EQ(Field(OutputOf(folder, {"replay", "out.pdn", "--json"}), "moves"),
            2);
  EXPECT_THAT(Spar(folder, {"analyse", "net.safetensors", "in.pdn", "--out",
                            "./in.pdn"})
                  .errors,
              HasSubstr("would overwrite"));
}

TEST(SystemRecords, ListsOfMovesAndOfPositionsMayHaveAnyLineEnds) {
  const ScratchFolder folder;
  for (const char* text : {"C3 # centre\rB2\r", "C3 # centre\r\nB2\r\n"}) {
    folder.Write("moves", text);
    EXPECT_EQ(
        Field(OutputOf(folder, {"replay", "moves", "--game", "go5", "--json"}),
              "moves"),
        2);
  }
  for (const char* text : {"C3\r\rB2\r",
                           "\xEF\xBB\xBF"
                           "C3\r\n\r\nB2\r\n"}) {
    folder.Write("positions", text);
    Process perft(
        folder.path(), "/bin/sh",
        {"-c", "\"$0\" perft go5 1 --position - < positions", SparBinary()});
    EXPECT_EQ(perft.Wait().output, "25\n26\n25\n");
  }
}

TEST(SystemRecords, AnalyseAnswersEachLineOfItsInput) {
  const ScratchFolder folder;
  folder.Write("net.safetensors", TinyModelFile("go5", 1));
  folder.Write("positions", "\nC3 pass pass\nC3 C3\n");
  const Finished finished =
      Process(folder.path(), "/bin/sh",
              {"-c",
               "\"$0\" analyse net.safetensors --position - --visits 4 --json "
               "--backend winograd < positions",
               SparBinary()})
          .Wait();
  EXPECT_EQ(finished.exit_status, 2);
  EXPECT_EQ(Lines(finished.output), 2);
  EXPECT_THAT(
      finished.output,
      HasSubstr(R"({"position":"C3 pass pass",)"
                R"("value":-1.0,"exact":true,"moves":[],"win_rate":0.0,)"
                R"("score_lead":-18.0})"));
  EXPECT_THAT(finished.errors, HasSubstr("standard input, line 3: move 2"));
}

}  // namespace
}  // namespace spar
