#include "engine/gnubg/player.h"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <thread>

#include "engine/gnubg/fibs_board.h"
#include "engine/process/tcp.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace spar::engine {
namespace {

using ::testing::HasSubstr;

// A script in PATH stands in for gnubg, and passes on the address that it is to
// listen at. The test then listens there itself.
class GnubgPlayerTest : public testing::Test {
 protected:
  GnubgPlayerTest() { setenv("PATH", folder_.path().c_str(), /*replace=*/1); }
  ~GnubgPlayerTest() override { setenv("PATH", path_.c_str(), /*replace=*/1); }

  absl::Status Start(const std::string& script, absl::Duration timeout) {
    std::filesystem::permissions(folder_.Write("gnubg", "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
    group_ = Must(NewGnubgPlayer("gnubg", *game_, 0, timeout))->NewBotGroup({});
    bot_ = group_->NewBot();
    return bot_->NewGame(0);
  }

  void Connect(const std::string& once_listening = "") {
    const Path fifo = folder_ / "address";
    ASSERT_EQ(mkfifo(fifo.c_str(), S_IRWXU), 0);
    const std::jthread listening([&] {
      std::string address;
      std::ifstream(fifo) >> address;
      const Socket listener = Must(Socket::Bind(address));
      Must(listener.Listen());
      gnubg_.emplace(Must(listener.Accept()));
    });
    Must(Start(
        "while read -r word rest; do [ $word = external ] && echo $rest >" +
            fifo.string() + once_listening + "; done",
        absl::Minutes(1)));
  }

  // The second player has 31 to play, and leads by 2 to 1.
  Decision Think() {
    backgammon::Position position({.match_length = 5}, {.score = {1, 2}});
    position.Play(Must(position.ParseMove("13")));
    return Must(bot_->Think(position)).value();
  }

  const std::string path_ = std::getenv("PATH");
  ScratchFolder folder_;
  std::shared_ptr<const Game> game_ = Must(MakeGame("backgammon,match=5"));
  std::unique_ptr<BotGroup> group_;
  std::unique_ptr<Bot> bot_;
  std::optional<LineSocket> gnubg_;
};

TEST_F(GnubgPlayerTest, IsToldTheScoreFromItsOwnSide) {
  Connect();
  Must(gnubg_->WriteLine("8/5 6/5 "));
  EXPECT_EQ(Think().kind, Decision::Kind::kMove);
  EXPECT_EQ(Must(ParseFibsBoard(Must(gnubg_->ReadLine()))),
            (backgammon::Situation{.dice = {3, 1},
                                   .match_length = 5,
                                   .own_score = 2,
                                   .enemy_score = 1}));
}

TEST_F(GnubgPlayerTest, AnIllegalPlayForfeits) {
  Connect();
  Must(gnubg_->WriteLine("24/19"));
  const Decision decision = Think();
  EXPECT_EQ(decision.kind, Decision::Kind::kForfeit);
  EXPECT_THAT(decision.cause, HasSubstr("24/19 is illegal with 31"));
}

TEST_F(GnubgPlayerTest, HangingUpForfeits) {
  Connect();
  gnubg_.reset();
  const Decision decision = Think();
  EXPECT_EQ(decision.kind, Decision::Kind::kForfeit);
  EXPECT_EQ(decision.cause, "at `4HPwATDgc/ABMA:31` it closed the connection");
}

TEST_F(GnubgPlayerTest, SilenceForfeits) {
  Connect();
  bot_->SetTimeLeft(absl::Milliseconds(10));
  EXPECT_THAT(Think().cause, HasSubstr("did not answer in time (10ms)"));
}

TEST_F(GnubgPlayerTest, MayPrintMoreThanAPipeHolds) {
  const Path printed = folder_ / "printed";
  ASSERT_EQ(mkfifo(printed.c_str(), S_IRWXU), 0);
  Connect(" && printf '%300000s' x && printf '%300000s' x >&2 && : >" +
          printed.string());
  const std::jthread answering([&] {
    const std::ifstream wait(printed);
    Must(gnubg_->WriteLine("8/5 6/5"));
  });
  EXPECT_EQ(Think().kind, Decision::Kind::kMove);
}

TEST_F(GnubgPlayerTest, OneThatExitsWillNotStart) {
  EXPECT_THAT(ErrorOf(Start("echo no weights >&2; exit 3", absl::Minutes(1))),
              HasSubstr("status 3; its standard error ends: no weights"));
}

TEST_F(GnubgPlayerTest, OneThatNeverListensWillNotStart) {
  EXPECT_THAT(
      ErrorOf(Start("while read -r line; do :; done", absl::Milliseconds(1))),
      HasSubstr("did not listen in time"));
}

TEST(GnubgPlayer, RefusesOtherRules) {
  for (const auto& [game, cause] :
       {std::pair{"go9", "not go9"}, {"backgammon,rules=book", "the book's"}}) {
    EXPECT_THAT(ErrorOf(NewGnubgPlayer("gnubg", *Must(MakeGame(game)), 0,
                                       absl::Minutes(1))),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace spar::engine
