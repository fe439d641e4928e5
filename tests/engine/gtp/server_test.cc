#include "engine/gtp/server.h"

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/gtp/player.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"
#include "tests/engine/gtp/gtp_session.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::ElementsAre;

TEST(GtpServer, FramesRepliesAsTheProtocolSays) {
  EXPECT_EQ(GtpSession().Send("\xEF\xBB\xBFprotocol_version\r\n"
                              "# a comment\n\n \t\n"
                              "17\tna\x01me # another\n"
                              "3 dance\n"
                              "version"),
            "= 2\n\n=17 Spar\n\n?3 unknown command\n\n= 1.2\n\n");
}

TEST(GtpServer, ReadsNothingAfterQuit) {
  EXPECT_EQ(GtpSession().Send("1 quit\nname\n"), "=1 \n\n");
}

TEST(GtpServer, KnowsEveryCommandOfVersion2) {
  GtpSession session;
  const std::vector<std::string> listed =
      absl::StrSplit(session.Last("list_commands").substr(2), '\n');
  for (const std::string command : {"protocol_version",
                                    "name",
                                    "version",
                                    "known_command",
                                    "list_commands",
                                    "quit",
                                    "boardsize",
                                    "clear_board",
                                    "komi",
                                    "play",
                                    "genmove",
                                    "fixed_handicap",
                                    "place_free_handicap",
                                    "set_free_handicap",
                                    "undo",
                                    "time_settings",
                                    "time_left",
                                    "final_score",
                                    "final_status_list",
                                    "loadsgf",
                                    "reg_genmove",
                                    "showboard"}) {
    EXPECT_THAT(listed, testing::Contains(command));
    EXPECT_EQ(session.Last("known_command " + command), "= true");
  }
  EXPECT_EQ(session.Last("known_command dance"), "= false");
}

TEST(GtpServer, FailsInTheProtocolsWordsAndChangesNothing) {
  GtpSession session;
  const std::string board = session.Last("play B E5\nshowboard");
  for (const char* command :
       {"play", "play red A1", "play B I1", "komi nan", "boardsize x",
        "genmove", "time_left B 1 -1", "kgs-time_settings byoyomi 60",
        "final_status_list ill", "lz-analyze B 10 ownership true",
        "kata-analyze avoid B A1"}) {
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
  EXPECT_EQ(GtpSession().Last("boardsize 2\nplay white a1\nplay W B1\n"
                              "play B pass\nplay W PASS\nplay B A2\nshowboard"),
            "= \n   A B\n 2 X . 2\n 1 O O 1\n   A B");
}

TEST(GtpServer, UndoBringsBackCapturedStonesAndLiftsAKo) {
  GtpSession session;
  const std::string ko =
      session.Last("play B A2\nplay B B1\nplay W B2\nplay W C1\nshowboard");
  EXPECT_EQ(session.Last("play W A1\nplay B B1"), "? illegal move");
  EXPECT_EQ(session.Last("undo\nshowboard"), ko);
  EXPECT_EQ(session.Last("play W A1"), "=");
  EXPECT_EQ(session.Last("clear_board\nundo"), "? cannot undo");
}

TEST(GtpServer, KomiMayChangeDuringAGameAndOutlastsIt) {
  GtpSession session;
  EXPECT_EQ(session.Last("play B E5\nfinal_score"), "= B+74");
  EXPECT_EQ(session.Last("komi 0.5\nfinal_score"), "= B+80.5");
  EXPECT_EQ(session.Last("boardsize 19\nfinal_score"), "= W+0.5");
  EXPECT_THAT(session.sizes_loaded, ElementsAre(9, 19));
}

TEST(GtpServer, TakesRulesByNameAndBySetting) {
  GtpSession session;
  EXPECT_THAT(session.Last("kgs-rules new_zealand\nkata-get-rules"),
              testing::HasSubstr(R"("suicide":true)"));
  const std::string japanese =
      R"({"friendlyPassOk":true,"hasButton":false,"ko":"SIMPLE",)"
      R"("scoring":"TERRITORY","suicide":false,"tax":"SEKI",)"
      R"("whiteHandicapBonus":"0"})";
  EXPECT_EQ(session.Last("kata-set-rules Japanese\nkata-get-rules"),
            "= " + japanese);
  EXPECT_EQ(session.Last("kata-set-rules stone-scoring"), "? unknown rules");
  EXPECT_EQ(session.Last(R"(kata-set-rules {"suicide": true, "tax": "ALL"})"),
            "? unsupported rule: tax ALL");
  EXPECT_EQ(session.Last("kata-get-rules"), "= " + japanese);
  EXPECT_EQ(
      GtpSession().Last("kata-set-rules " + japanese + "\nkata-get-rules"),
      "= " + japanese);
}

RC_GTEST_PROP(GtpServer, AnswersEachCommandOnce, ()) {
  const auto commands = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>(
          "genmove b", "genmove w", "play b pass", "play w pass", "play w a1",
          "undo", "showboard", "printsgf", "komi -300", "komi 0", "final_score",
          "final_status_list alive", "reg_genmove w", "kgs-genmove_cleanup b",
          "kgs-rules japanese", "kgs-rules new_zealand", "kgs-rules aga",
          "boardsize 3", "place_free_handicap 3", "lz-analyze 1",
          "kata-genmove_analyze ownership true", "lz-analyze allow b a1 2"));
  GtpSession session({.limits = {.visits = 8}, .ponder = true});
  session.Send("boardsize 2");
  for (const std::string& command : commands) {
    const std::string reply = session.Send(command, /*pause=*/20);
    RC_ASSERT(reply.find("\n\n") == reply.size() - 2);
    RC_ASSERT(reply[0] == '=' || command == "undo" || command == "play w a1" ||
              reply == "? board not empty\n\n");
  }
  RC_ASSERT(session.warnings.empty());
}

TEST(GtpServer, KeepsTheSameBoardAsGnuGoThroughAGame) {
  const std::vector<std::string> command = {
      "/usr/games/gnugo", "--mode=gtp",           "--level=1",     "--seed=1",
      "--chinese-rules",  "--positional-superko", "--never-resign"};
  if (access(command[0].c_str(), X_OK) != 0) GTEST_SKIP() << "no GNU Go";
  const auto gnugo = Must(GtpClient::Start(command, absl::Minutes(2)));
  GtpSession session;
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
}  // namespace spar::engine
