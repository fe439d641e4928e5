#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/tiny_model.h"
#include "tests/system/process.h"

namespace spar {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Passes at every turn, and so loses on the board.
constexpr const char* kPasser =
    R"(gtp:sh -c 'while read -r line; do printf "= pass\n\n"; done')";

class SparMatch : public testing::Test {
 protected:
  SparMatch() { folder_.Write("net.safetensors", TinyModelFile("go5", 1)); }

  std::string Read(const Path& name) {
    return Must(ReadFile(folder_ / name, 1 << 30));
  }

  // The message of a command that must be refused as bad input.
  std::string Refusal(const Words& arguments) {
    const Finished finished = Spar(folder_, arguments);
    EXPECT_EQ(finished.exit_status, 2) << finished.errors;
    EXPECT_EQ(finished.output, "");
    return finished.errors;
  }

  ScratchFolder folder_;
};

TEST_F(SparMatch, ASeedRepeatsItsResultAndItsRecords) {
  const auto play = [&](const std::string& threads) {
    return OutputOf(
        folder_,
        {"match", "go5", "net.safetensors,visits=8", "random", "--games", "12",
         "--seed", "7", "--json", "--threads", threads, "--records", threads});
  };
  const std::string result = play("1");
  EXPECT_THAT(result, StartsWith(R"({"players":["net.safetensors,visits=8",)"
                                 R"("random"],"games":12,)"));
  EXPECT_EQ(Field(result, "score"),
            (Field(result, "wins") + (Field(result, "draws") / 2)) / 12);
  EXPECT_EQ(play("2"), result);
  EXPECT_EQ(Read("1"), Read("2"));
  EXPECT_EQ(Words(absl::StrSplit(Read("1"), "(;")).size(), 1 + 12);
}

TEST_F(SparMatch, ASequentialTestStopsAtItsBound) {
  const std::string result =
      OutputOf(folder_, {"match", "go5", kPasser, "net.safetensors,visits=8",
                         "--sprt", "-30,10", "--seed", "1", "--json"});
  EXPECT_THAT(result, HasSubstr(R"("verdict":"fail")"));
  EXPECT_NEAR(Field(result, "llr"), -3.0, 0.07);
  EXPECT_EQ(Field(result, "forfeits"), 0);
}

TEST_F(SparMatch, ARoundRobinEndsWithRatings) {
  EXPECT_THAT(OutputOf(folder_, {"match", "go5", "random", "random",
                                 "net.safetensors,visits=1", "--games", "2"}),
              AllOf(HasSubstr("random against random\n  2 games"),
                    HasSubstr("random against net.safetensors,visits=1\n"),
                    HasSubstr("Total"), HasSubstr("  +0    .  random\n")));
}

TEST_F(SparMatch, OurEnginePlaysOnAnotherBoardSizeWithoutAFault) {
  const std::string engine = absl::StrCat(
      "gtp:'", SparBinary().string(), "' engine net.safetensors --visits 4");
  const std::string result =
      OutputOf(folder_, {"match", "go7,komi=0.5", engine, "random", "--games",
                         "4", "--threads", "1", "--json"});
  EXPECT_EQ(Field(result, "wins") + Field(result, "losses"), 4);
  EXPECT_EQ(Field(result, "forfeits"), 0);
}

TEST_F(SparMatch, CtrlCPrintsTheResultSoFar) {
  Process match(folder_.path(), SparBinary(),
                {"match", "go5", "random", kPasser, "--games", "1000000000",
                 "--records", "games.sgf", "--json"});
  WaitUntil("a game is recorded", [&] {
    return exists(folder_ / "games.sgf") && !is_empty(folder_ / "games.sgf");
  });
  const Finished finished = match.SignalAndWait(SIGINT);
  EXPECT_EQ(finished.exit_status, 0);
  EXPECT_EQ(Field(finished.output, "forfeits"), 0);
  EXPECT_EQ(Field(finished.output, "games"),
            Words(absl::StrSplit(Read("games.sgf"), "(;")).size() - 1);
}

TEST_F(SparMatch, AnEngineThatWillNotStartCostsNoOldRecords) {
  folder_.Write("games.sgf", "old");
  EXPECT_THAT(Refusal({"match", "go5", "random", "gtp:no-such-engine",
                       "--records", "games.sgf"}),
              HasSubstr("cannot run no-such-engine"));
  EXPECT_EQ(Read("games.sgf"), "old");
}

TEST_F(SparMatch, RefusesBadArguments) {
  EXPECT_THAT(Refusal({"match", "go5", "random"}), HasSubstr("PLAYER"));
  EXPECT_THAT(Refusal({"match", "go5", "random", "net.safetensors,visit=2"}),
              HasSubstr("no option of a player, which are visits="));
  EXPECT_THAT(Refusal({"match", "go5", "random", "random", "--sprt", "5,0"}),
              HasSubstr("--sprt 5,0: "));
  EXPECT_THAT(Refusal({"match", "go5", "random", "random", "--records", "a/b"}),
              HasSubstr("cannot write records to a/b"));
}

TEST_F(SparMatch, RefusesAModelOfAnotherGameOrOtherFeatures) {
  net::Model model = Must(net::ParseModel(Read("net.safetensors")));
  ++model.encoding.version;
  Must(net::SaveModel(model, folder_ / "newer"));
  EXPECT_THAT(Refusal({"match", "go5", "random", "newer"}),
              HasSubstr("newer: its inputs"));
  model.game = "chess";
  Must(net::SaveModel(model, folder_ / "other"));
  EXPECT_THAT(Refusal({"match", "go5", "random", "other"}), HasSubstr("chess"));
}

TEST_F(SparMatch, ExportWritesOnlyTheFormatsThatItKnows) {
  OutputOf(folder_, {"export", "net.safetensors", "--format", "katago", "--out",
                     "net.txt"});
  EXPECT_THAT(Read("net.txt"), StartsWith("spar-b1c16-5x5\n"));
  EXPECT_THAT(Refusal({"export", "net.safetensors", "--format", "leela",
                       "--out", "net.txt"}),
              HasSubstr("katago"));
}

TEST_F(SparMatch, PerftCountsPassesAndEndsAfterTwo) {
  EXPECT_EQ(OutputOf(folder_, {"perft", "go9", "0"}), "1\n");
  EXPECT_EQ(OutputOf(folder_, {"perft", "go9", "2"}),
            absl::StrCat((81 * 81) + 82, "\n"));
  EXPECT_EQ(OutputOf(folder_, {"perft", "go9", "2", "--position", "pass"}),
            absl::StrCat(81 * 81, "\n"));
  const Finished lines =
      Process(folder_.path(), "/bin/sh",
              {"-c", R"(printf '\r\nE5\nZ9\n' | "$0" perft go9 1 --position -)",
               SparBinary()})
          .Wait();
  EXPECT_EQ(lines.output, "82\n81\n");
  EXPECT_THAT(lines.errors, HasSubstr("standard input, line 3"));
}

}  // namespace
}  // namespace spar
