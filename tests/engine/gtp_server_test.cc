#include "engine/gtp_server.h"

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/gtp_client.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/support/status.h"

namespace spar {
namespace {

using ::testing::ElementsAre;
using ::testing::MatchesRegex;

class Session {
 public:
  // All that the engine writes for `text`.
  std::string Send(const std::string& text) {
    std::istringstream input(text);
    std::ostringstream output;
    ServeGtp(*engine_, "1.2", input, output);
    return output.str();
  }

  // The reply to the last command, without the white space around it.
  std::string Last(const std::string& text) {
    const std::vector<std::string> replies =
        absl::StrSplit(Send(text), "\n\n", absl::SkipEmpty());
    return std::string(absl::StripAsciiWhitespace(replies.back()));
  }

  int evaluations = 0;
  std::vector<int> sizes_loaded;

 private:
  std::unique_ptr<GoEngine> engine_ = Must(GoEngine::Create(
      {},
      [this](const Game& game) {
        const Encoding& board = game.encoding();
        sizes_loaded.push_back(board.width);
        return std::make_shared<FakeNetwork>(
            [this](const Inputs&, const Outputs&) { ++evaluations; });
      },
      {.visits = 8}, 1));
};

TEST(GtpServer, FramesRepliesAsTheProtocolSays) {
  EXPECT_EQ(Session().Send("\xEF\xBB\xBFprotocol_version\r\n"
                           "# a comment\n\n \t\n"
                           "17\tna\x01me # another\n"
                           "3 dance\n"
                           "version"),
            "= 2\n\n=17 Spar\n\n?3 unknown command\n\n= 1.2\n\n");
}

TEST(GtpServer, ReadsNothingAfterQuit) {
  EXPECT_EQ(Session().Send("1 quit\nname\n"), "=1 \n\n");
}

TEST(GtpServer, KnowsEveryRequiredCommand) {
  Session session;
  const std::vector<std::string> listed =
      absl::StrSplit(session.Last("list_commands").substr(2), '\n');
  for (const std::string command :
       {"protocol_version", "name", "version", "known_command", "list_commands",
        "quit", "boardsize", "clear_board", "komi", "play", "genmove"}) {
    EXPECT_THAT(listed, testing::Contains(command));
    EXPECT_EQ(session.Last("known_command " + command), "= true");
  }
  EXPECT_EQ(session.Last("known_command dance"), "= false");
}

TEST(GtpServer, FailsInTheProtocolsWordsAndChangesNothing) {
  Session session;
  const std::string board = session.Last("play B E5\nshowboard");
  for (const char* command : {"play", "play red A1", "play B I1", "komi nan",
                              "boardsize x", "genmove", "time_left B 1 -1"}) {
    EXPECT_EQ(session.Last(command), "? syntax error") << command;
  }
  EXPECT_EQ(session.Last("play W E5"), "? illegal move");
  EXPECT_EQ(session.Last("play W T19"), "? illegal move");
  EXPECT_EQ(session.Last("boardsize 1"), "? unacceptable size");
  EXPECT_EQ(session.Last("boardsize 20"), "? unacceptable size");
  EXPECT_EQ(session.Last("komi " + std::string(1 << 17, '0')),
            "? command too long");
  EXPECT_EQ(session.Last("showboard"), board);
}

TEST(GtpServer, EitherColourMayMoveAtAnyTime) {
  EXPECT_EQ(Session().Last("boardsize 2\nplay white a1\nplay W B1\n"
                           "play B pass\nplay W PASS\nplay B A2\nshowboard"),
            "= \n   A B\n 2 X . 2\n 1 O O 1\n   A B");
}

TEST(GtpServer, UndoBringsBackCapturedStonesAndLiftsAKo) {
  Session session;
  const std::string ko =
      session.Last("play B A2\nplay B B1\nplay W B2\nplay W C1\nshowboard");
  EXPECT_EQ(session.Last("play W A1\nplay B B1"), "? illegal move");
  EXPECT_EQ(session.Last("undo\nshowboard"), ko);
  EXPECT_EQ(session.Last("play W A1"), "=");
  EXPECT_EQ(session.Last("clear_board\nundo"), "? cannot undo");
}

TEST(GtpServer, KomiMayChangeDuringAGameAndOutlastsIt) {
  Session session;
  EXPECT_EQ(session.Last("play B E5\nfinal_score"), "= B+74");
  EXPECT_EQ(session.Last("komi 0.5\nfinal_score"), "= B+80.5");
  EXPECT_EQ(session.Last("boardsize 19\nfinal_score"), "= W+0.5");
  EXPECT_THAT(session.sizes_loaded, ElementsAre(9, 19));
}

TEST(GtpServer, PassesToWinButPlaysOnWhenBehind) {
  Session session;
  EXPECT_EQ(session.Last("play B E5\nplay W pass\ngenmove B"), "= pass");
  EXPECT_THAT(session.Last("genmove W"), MatchesRegex("= [A-J][1-9]"));
}

TEST(GtpServer, AnEmptyClockCutsTheSearchShort) {
  Session session;
  session.Send("time_settings 600 0 0\ntime_left B 0 0\ngenmove B");
  EXPECT_EQ(session.evaluations, 1);
  session.Send("time_settings 0 1 0\nclear_board\ngenmove B");
  EXPECT_EQ(session.evaluations, 1 + 8);
}

RC_GTEST_PROP(GtpServer, AnswersEachCommandOnce, ()) {
  const auto commands = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("genmove b", "genmove w", "play b pass",
                                    "play w pass", "play w a1", "undo",
                                    "showboard", "komi -900", "final_score"));
  Session session;
  session.Send("boardsize 2");
  for (const std::string& command : commands) {
    const std::string reply = session.Send(command);
    RC_ASSERT(reply.find("\n\n") == reply.size() - 2);
    RC_ASSERT(reply[0] == '=' || command == "undo" || command == "play w a1");
  }
}

TEST(GtpServer, KeepsTheSameBoardAsGnuGoThroughAGame) {
  const std::vector<std::string> command = {
      "/usr/games/gnugo", "--mode=gtp",           "--level=1",     "--seed=1",
      "--chinese-rules",  "--positional-superko", "--never-resign"};
  if (access(command[0].c_str(), X_OK) != 0) GTEST_SKIP() << "no GNU Go";
  const auto gnugo = Must(GtpClient::Start(command, absl::Minutes(2)));
  Session session;
  session.Send("boardsize 7");
  Must(gnugo->Ask("boardsize 7"));
  for (int turn = 0; turn < 40; ++turn) {
    Must(gnugo->Ask("play B" + session.Last("genmove B").substr(1)));
    ASSERT_EQ(session.Last("play W " + Must(gnugo->Ask("genmove W"))), "=");
  }
  const std::string board = session.Last("showboard");
  for (const auto& [colour, mark] : {std::pair("black", 'X'), {"white", 'O'}}) {
    const std::vector<std::string> stones =
        absl::StrSplit(Must(gnugo->Ask(absl::StrCat("list_stones ", colour))),
                       ' ', absl::SkipEmpty());
    EXPECT_EQ(std::ranges::count(board, mark), std::ssize(stones));
  }
}

}  // namespace
}  // namespace spar
