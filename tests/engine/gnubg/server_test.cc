#include "engine/gnubg/server.h"

#include <string>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "games/backgammon/ids.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/engine/gammon_network.h"
#include "tests/games/backgammon/boards.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

// Lines that GNU Backgammon sent to its player 0, who has 1 point to 3. In the
// first, player 1 has opened with 8/5 6/5.
const std::string kOnRoll =
    "board:gnubg:root:7:1:3:0:-2:0:0:0:2:4:0:2:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:"
    "0:2:0:-1:0:0:0:0:1:1:1:0:1:-1:0:25:0:0:0:0:0:0:0:1";
const std::string kDoubled =
    "board:root:gnubg:7:3:1:0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:"
    "0:2:0:1:0:0:0:0:1:1:1:1:1:-1:0:25:0:0:0:0:0:0:0:1";

TEST(FibsBoard, IsReadFromTheSideOnRoll) {
  const backgammon::Situation fibs = Must(ParseFibsBoard(kOnRoll));
  EXPECT_EQ(backgammon::FormatPositionId(fibs.board), "sGfwATDgc/ABMA");
  EXPECT_EQ(fibs.own_score, 1);
  EXPECT_EQ(fibs.enemy_score, 3);
}

TEST(FibsBoard, AfterADoubleIsStillReadFromTheDoublersSide) {
  // Player 0, who has 1 point and owns the cube, has redoubled.
  const backgammon::Situation fibs = Must(ParseFibsBoard(
      "board:root:gnubg:7:3:1:0:4:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:-2:0:0:0:0:"
      "0:0:-1:0:0:0:0:2:0:1:1:1:-1:0:25:0:0:0:0:0:0:0:1"));
  EXPECT_EQ(backgammon::FormatPositionId(fibs.board), "DwAAAAwAAAAAAA");
  EXPECT_EQ(fibs.own_score, 1);
  EXPECT_EQ(fibs.owner, backgammon::Situation::Owner::kRoller);
  EXPECT_EQ(Must(ParseFibsBoard(kDoubled)).own_score, 3);
  EXPECT_EQ(Must(ParseFibsBoard(FormatFibsBoard(fibs))), fibs);
}

TEST(FibsBoard, IsWrittenWithTheMoversScoreSecond) {
  backgammon::Situation fibs = {
      .dice = {3, 1}, .match_length = 7, .own_score = 5};
  fibs.board.own[24] = fibs.board.own[backgammon::kBar] = 1;
  fibs.board.enemy[backgammon::kBar] = std::exchange(fibs.board.enemy[24], 0);
  EXPECT_EQ(FormatFibsBoard(fibs),
            "board:spar:gnubg:7:0:5:-2:0:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:"
            "-5:0:0:0:0:1:1:1:3:1:0:0:1:1:1:0:1:-1:0:25:0:0:1:2:0:0:0:1");
  EXPECT_EQ(Must(ParseFibsBoard(FormatFibsBoard(fibs))), fibs);
}

TEST(FibsBoard, RefusesAnImpossibleLine) {
  struct Damage {
    std::string from, to, cause;
  };
  for (const auto& [from, to, cause] : {
           Damage{"board", "bored", "begins with"},
           {":root", "", "53 fields, not 52"},
           {":7:", ":x:", "field 3 is not a number"},
           {":7:", ":3:", "not played at 3-1"},
           {":4:", ":5:", "16 checkers"},
           {":4:", ":260:", "field 12 cannot be 260"},
           {":-1:0:0:", ":-1:7:1:", "dice cannot be 1 and 7"},
           {":1:1:1:", ":0:1:1:", "cube cannot be 0"},
       }) {
    EXPECT_THAT(
        ErrorOf(ParseFibsBoard(absl::StrReplaceAll(kOnRoll, {{from, to}}))),
        HasSubstr(cause));
  }
}

class GnubgServerTest : public testing::Test {
 protected:
  bool Hits(backgammon::Situation fibs) {
    fibs.board = Must(backgammon::ParsePositionId(kChanceToHit));
    fibs.dice = {1, 3};
    return absl::StrContains(Answer(fibs), '*');
  }

  std::string Answer(const backgammon::Situation& fibs) {
    GnubgServer::Session session;
    return Must(server_.Answer(FormatFibsBoard(fibs), session));
  }

  std::shared_ptr<const net::Network> network_ = GammonNetwork();
  GnubgServer server_{*network_, {.ply = 0}};
};

TEST_F(GnubgServerTest, DoublesAndDropsOnlyWhereThatIsRight) {
  EXPECT_EQ(Answer({}), "roll");
  EXPECT_EQ(Answer({.doubled = true}), "take");
  const backgammon::Board won = backgammon::BoardOf({{1, 1}}, {{1, 1}});
  EXPECT_EQ(Answer({.board = won}), "double");
  EXPECT_EQ(Answer({.board = won, .doubled = true}), "drop");
  EXPECT_EQ(Answer({.board = won,
                    .cube = 2,
                    .owner = backgammon::Situation::Owner::kOther}),
            "roll");
}

TEST_F(GnubgServerTest, PlaysForAGammonOnlyWhereItCounts) {
  EXPECT_TRUE(Hits({}));
  EXPECT_FALSE(Hits({.match_length = 5, .own_score = 4, .enemy_score = 3}));
  EXPECT_TRUE(Hits({.match_length = 5, .own_score = 3, .enemy_score = 4}));
  EXPECT_FALSE(
      Hits({.match_length = 5, .own_score = 3, .enemy_score = 4, .cube = 2}));
}

TEST_F(GnubgServerTest, SurvivesBadLinesAnIdleCallerAndReconnections) {
  const Socket listener = Must(Socket::Bind("localhost:0"));
  Must(listener.Listen());
  const std::jthread serving([&](const std::stop_token& stop) {
    EXPECT_TRUE(server_.Serve(listener, [](std::string_view) {}, stop).ok());
  });
  const Socket idle = Must(Socket::Connect(listener.address()));
  for (int call = 0; call < 2; ++call) {
    LineSocket caller(Must(Socket::Connect(listener.address())));
    Must(caller.WriteLine(std::string(10'000, '\xFF')));
    EXPECT_THAT(Must(caller.ReadLine()), StartsWith("Error: "));
    Must(caller.WriteLine("\n" + ('\0' + kOnRoll) + "\r"));
    EXPECT_EQ(Must(caller.ReadLine()), "roll");
    Must(caller.WriteLine(kOnRoll));  // And hangs up before the answer.
  }
}

}  // namespace
}  // namespace spar::engine
