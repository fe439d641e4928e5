#include "engine/hub/server.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <memory>
#include <sstream>
#include <string>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/hub/notation.h"
#include "games/draughts/fen.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string Pos(std::string_view fen, std::string_view moves = "") {
  const draughts::Rules& rules = draughts::kEnglish;
  return absl::StrCat(
      "pos pos=", FormatHubBoard(rules, Must(ParseFen(rules, fen))),
      " moves=\"", moves, "\"\n");
}

// The last value of this name in the engine's output.
std::string Last(std::string_view output, std::string_view name) {
  std::string value = "none";
  for (const std::string_view line : absl::StrSplit(output, '\n'))
    value = Must(ParseHubMessage(line)).Find(name).value_or(value);
  return value;
}

// An English engine, on whose clock each evaluation takes a millisecond.
class HubSession : public testing::Test {
 protected:
  // What it writes for these lines, and in so many batches after them.
  std::string Send(std::string_view lines, int batches = 10'000) {
    for (const std::string_view line : absl::StrSplit(lines, '\n'))
      Must(server_.Obey(line));
    Must(server_.Think([&] { return batches-- > 0; }));
    std::string written = output_.str();
    output_.str("");
    return written;
  }

  int EvaluationsFor(std::string_view lines) {
    const int before = evaluations_;
    EXPECT_THAT(Send(lines), HasSubstr("done move="));
    return evaluations_ - before;
  }

  int evaluations_ = 0;
  std::ostringstream output_;
  HubServer server_{
      Must(MakeGame("english")),
      search::FakeNetwork(
          [this](const net::Inputs&, const net::Outputs&) { ++evaluations_; }),
      {.version = "1.2",
       .search = {.now =
                      [this] { return absl::FromUnixMillis(evaluations_); }}},
      output_};
};

TEST_F(HubSession, IntroducesItself) {
  EXPECT_EQ(Send("hub\n\ninit\nping later=1\nstop\nponder-hit"),
            "id name=Spar version=1.2\n"
            "param name=variant value=english type=enum values=english\n"
            "param name=visits value=0 type=int min=0 max=1000000\n"
            "wait\nready\npong\n");
}

TEST_F(HubSession, FindsAShotAndReportsIt) {
  const std::string output = Send(Pos("W:W18,23,26:B10") + "go think");
  EXPECT_EQ(Last(output, "pv"), "18-15 10x19x15 23x16x19");
  EXPECT_EQ(Last(output, "score"), "99.97");
  EXPECT_THAT(output, EndsWith("\ndone move=18-15 ponder=10x19x15\n"));
}

TEST_F(HubSession, OnlyAnalysisLooksBeyondAForcedMove) {
  const std::string pos = Pos("start", "11-15 22-18");
  EXPECT_EQ(EvaluationsFor(pos + "go think"), 1);
  const std::string output = Send(pos + "level nodes=50\ngo analyze");
  EXPECT_EQ(Last(output, "nodes"), "50");
  EXPECT_THAT(Last(output, "pv"), StartsWith("15x22x18 "));
  EXPECT_EQ(Last(Send(Pos("B:W15,23,26:B10") + "go analyze"), "score"),
            "-99.98");
}

TEST_F(HubSession, ALevelLastsUntilTheNextAndParametersCapIt) {
  const auto nodes = [&](const std::string& lines) {
    return Last(Send("new-game\n" + lines + "\ngo think"), "nodes");
  };
  EXPECT_EQ(nodes(""), "800");
  EXPECT_EQ(nodes("level depth=4\nlevel nodes=900"), "16");
  EXPECT_EQ(nodes(""), "16");
  EXPECT_EQ(nodes("level nodes=900"), "900");
  EXPECT_EQ(nodes("set-param name=visits value=7"), "7");
}

TEST_F(HubSession, KeepsToItsTime) {
  EXPECT_EQ(EvaluationsFor("level move-time=0.05\ngo think"), 50);
  // Nine tenths of an even share, less the lag.
  EXPECT_NEAR(EvaluationsFor("new-game\nlevel moves=10 time=1\ngo think"), 70,
              5);
  EXPECT_EQ(EvaluationsFor("new-game\nlevel time=0\ngo think"), 1);
}

TEST_F(HubSession, AnswersWhileItSearchesUntilStopped) {
  EXPECT_THAT(Send("level infinite\ngo analyze", 200),
              AllOf(StartsWith("info depth=6 "), Not(HasSubstr("done"))));
  EXPECT_EQ(Send("ping\ndance", 0), "pong\n");
  EXPECT_TRUE(server_.busy());
  EXPECT_THAT(Send("stop"), HasSubstr("done move="));
  EXPECT_EQ(Send("stop"), "");
}

TEST_F(HubSession, ItsClockStartsAtThePonderHit) {
  EXPECT_THAT(Send("level move-time=0.02\ngo ponder", 60),
              Not(HasSubstr("done")));
  EXPECT_EQ(EvaluationsFor("ponder-hit"), 20);
}

TEST_F(HubSession, PonderingThatEndsEarlyWaitsForTheGui) {
  EXPECT_THAT(Send("level nodes=5\ngo ponder"), Not(HasSubstr("done")));
  EXPECT_FALSE(server_.busy());
  EXPECT_THAT(Send("ponder-hit"), StartsWith("done move="));
}

TEST_F(HubSession, EveryGoHasOneDone) {
  EXPECT_THAT(Send("go ponder\ngo think\nstop"),
              ContainsRegex("^(info[^\n]*\n)*done[^\n]*\ninfo[^\n]*\ndone"));
  EXPECT_EQ(Send(Pos("B:W20:B") + "go think"),
            "error message=\"the side to move has no move\"\ndone\n");
}

TEST_F(HubSession, KeepsItsTreeThoughTheGuiSendsOnlyTheNewBoard) {
  const std::string output = Send("level nodes=2000\ngo think");
  const std::string moves =
      absl::StrCat(Last(output, "move"), " ", Last(output, "ponder"));
  const HubPosition next =
      Must(HubPosition::Parse(draughts::kEnglish, {"pos", {{"moves", moves}}}));
  const std::string lines =
      Pos(*next.state().FormatPosition()) + "level nodes=10\ngo analyze";
  EXPECT_EQ(EvaluationsFor(lines), 0);
  EXPECT_EQ(EvaluationsFor("new-game\n" + lines), 10);
}

TEST_F(HubSession, IgnoresWhatItDoesNotKnow) {
  EXPECT_EQ(
      Send("level nodes=7 style=bold\ndance\nsay \"hello\n=\n"
           "set-param name=book value=true\nlevel style=calm\nping loudly"),
      "pong\n");
  EXPECT_EQ(EvaluationsFor("go think quietly"), 7);
}

TEST_F(HubSession, BadInputChangesNothing) {
  Send(Pos("W:W18,23,26:B10"));
  EXPECT_EQ(Send(Pos("start", "11-15 11-15")),
            "error message=\"move 2: 11-15 is illegal: White has no piece on "
            "11\"\n");
  for (const std::string_view line :
       {"pos pos=W", "pos", "pos moves=\"", "level nodes=1 depth=x", "go",
        "set-param name=variant value=normal",
        "set-param name=visits value=-1"}) {
    EXPECT_THAT(Send(line), StartsWith("error message=\"")) << line;
  }
  EXPECT_EQ(Last(Send("go think"), "score"), "99.97");
}

TEST_F(HubSession, ReadsAFileToItsEndAndSurvivesAHugeLine) {
  const ScratchFolder folder;
  const Path path =
      folder.Write("input", std::string(100'000, 'x') + "\r\ninit\r\nping");
  const int input = open(path.c_str(), O_RDONLY);
  Must(server_.Serve(input));
  close(input);
  EXPECT_EQ(output_.str(),
            "error message=\"the line is over 64 KiB long\"\nready\npong\n");
}

TEST(HubServer, SearchesOnSeveralThreadsAndStillAnswersMeanwhile) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> by_helpers = 0;
  std::ostringstream output;
  HubServer server(
      Must(MakeGame("english")),
      search::FakeNetwork([&](const net::Inputs&, const net::Outputs&) {
        if (std::this_thread::get_id() != caller) ++by_helpers;
      }),
      {.search = {.threads = 3}}, output);
  Must(server.Obey("go analyze"));
  Must(server.Think([&] { return by_helpers == 0; }));
  EXPECT_GT(by_helpers, 0);
  Must(server.Obey("ping"));
  EXPECT_THAT(output.str(), EndsWith("pong\n"));

  for (const char* line : {"new-game", "level nodes=3000", "go think"})
    Must(server.Obey(line));
  Must(server.Think([] { return true; }));
  EXPECT_EQ(Last(output.str(), "nodes"), "3000");
  EXPECT_THAT(output.str(), ContainsRegex("done move=[^\n]*\n$"));
}

HubPosition After(std::string_view moves) {
  return Must(HubPosition::Parse(
      draughts::kEnglish, Must(ParseHubMessage(Pos("W:WK32:BK1", moves)))));
}

TEST(HubPosition, KnowsRepetitionsAndPlaysOnPastADraw) {
  const std::string round = "32-28 1-5 28-32 5-1 ";
  EXPECT_EQ(After(round).state().clock().repetitions(), 1);
  EXPECT_FALSE(After(round) == After(""));
  EXPECT_EQ(After(round + round).state().turn(), Turn::kSecond);
  EXPECT_EQ(After(round + round + "32-27").state().FormatPosition(),
            "B:WK27:BK1");
}

}  // namespace
}  // namespace spar::engine
