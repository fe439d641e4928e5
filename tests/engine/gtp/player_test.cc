#include "engine/gtp/player.h"

#include <sys/file.h>

#include <cstdio>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/strings/str_cat.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

// An engine that logs every command, meets `genmove` with its first argument,
// and refuses those that begin with its second. It and its children hold a lock
// on the log.
constexpr std::string_view kScript = R"(
exec 9>>"$(dirname "$0")/log"
flock -s 9
echo start >&9
while read -r line; do
  echo "$line" >&9
  case $line in
    genmove*) eval "$1" ;;
    'play B A1' | 'play W A2') printf '? illegal move\n\n' ;;
    final_status_list*) printf '= B2\n\n' ;;
    "$2"*) printf '? unknown command\n\n' ;;
    *) printf '=\n\n' ;;
  esac
done
)";

class ScriptedEngine : public testing::Test {
 protected:
  void StartCommand(const std::string& command, absl::Duration timeout) {
    bot_.reset();
    group_ = Must(NewGtpPlayer("peer", *game_, command, timeout))
                 ->NewBotGroup(stop_.get_token());
    bot_ = group_->NewBot();
  }

  void Begin(std::string_view on_genmove,
             absl::Duration timeout = absl::Minutes(1)) {
    StartCommand(
        absl::StrCat("sh '", folder_.Write("an engine", kScript).string(),
                     "' \"", on_genmove, "\" ", unknown_),
        timeout);
    Must(bot_->Begin(terms_));
  }

  Decision Think() { return Must(bot_->Think(*state_)).value_or(Decision{}); }

  void Play(std::string_view vertex) {
    const Move move = Must(state_->ParseMove(vertex));
    bot_->Observe(*state_, move);
    state_->Play(move);
  }

  std::string ForfeitCause() {
    const Decision decision = Think();
    EXPECT_EQ(decision.kind, Decision::Kind::kForfeit);
    return decision.cause;
  }

  std::string Log() { return Must(ReadFile(folder_ / "log", 1 << 20)); }

  ScratchFolder folder_;
  std::shared_ptr<const Game> game_ = Must(MakeGame("go5,komi=0.5"));
  std::unique_ptr<State> state_ = game_->Start();
  std::string unknown_ = "kata-";
  GameTerms terms_;
  std::stop_source stop_;
  std::unique_ptr<BotGroup> group_;
  std::unique_ptr<Bot> bot_;
};

TEST_F(ScriptedEngine, HearsOnlyOthersMovesAndMayPrintNoise) {
  Begin(R"(printf 'noise\n=====\n= Pass\r\n\r\n')");
  Play("B2");
  EXPECT_EQ(state_->FormatMove(Think().move), "pass");
  Play("pass");
  Play("C3");
  Think();
  EXPECT_EQ(Log(),
            "start\nboardsize 5\nclear_board\nkata-set-rules "
            R"({"friendlyPassOk":false,"hasButton":false,"ko":"POSITIONAL",)"
            R"("scoring":"AREA","suicide":false,"tax":"NONE",)"
            R"("whiteHandicapBonus":"0"})"
            "\nkgs-rules chinese\nkomi 0.5\n"
            "play B B2\ngenmove W\nplay B C3\ngenmove W\n");
}

TEST_F(ScriptedEngine, IsGivenTheHandicap) {
  game_ = Must(MakeGame("go9,handicap=2"));
  unknown_ = "kgs-";
  Begin("");
  EXPECT_THAT(Log(), EndsWith("}\nkomi 7\nset_free_handicap G7 C3\n"));
}

TEST_F(ScriptedEngine, IsToldTheNearestRulesOfKgsAndAKomiThatSuitsThem) {
  for (const auto& [name, commands] :
       {std::pair("go9,scoring=territory,handicap=3", "japanese\nkomi 7\n"),
        {"go9,suicide=yes", "new_zealand\nkomi 7\n"},
        {"go9,ko=situational,handicap=3", "aga\nkomi 5\n"},
        {"go9,handicap=3,placement=free", "chinese\nkomi 4\n"}}) {
    game_ = Must(MakeGame(name));
    Begin("");
    EXPECT_THAT(Log(), HasSubstr(absl::StrCat("kgs-rules ", commands)));
  }
}

TEST_F(ScriptedEngine, IsShownTheBoardAfterASuicideThatItRefuses) {
  game_ = Must(MakeGame("go5,suicide=yes"));
  state_ = Must(game_->ParsePosition("black=B1,B2,A3 white=A1 turn=W"));
  terms_.set_up = state_.get();
  Begin(R"(printf '= pass\n\n')");
  Play("A2");
  EXPECT_EQ(Think().kind, Decision::Kind::kMove);
  EXPECT_THAT(Log(), EndsWith("play W A2\nclear_board\nplay B A3\nplay B B2\n"
                              "play B B1\ngenmove B\n"));
}

TEST_F(ScriptedEngine, NamesAWholeDeadChainByOneStoneAndCleansUpInADispute) {
  unknown_ = "kgs-";
  Begin(R"(printf '= pass\n\n')");
  for (const char* vertex : {"B2", "pass", "C2", "pass", "pass"}) Play(vertex);
  EXPECT_THAT(bot_->DeadStones(*state_),
              testing::Optional(testing::ElementsAre(16, 17)));
  state_->PlayOn();
  bot_->Dispute(*state_);
  EXPECT_EQ(Think().kind, Decision::Kind::kMove);
  EXPECT_THAT(Log(), EndsWith("play B pass\nfinal_status_list dead\n"
                              "kgs-genmove_cleanup W\ngenmove W\n"));
}

TEST_F(ScriptedEngine, IsGivenTheHandicapAsMovesIfItKnowsNoOtherWay) {
  game_ = Must(MakeGame("go9,handicap=2"));
  unknown_ = "set_free";
  Begin("");
  EXPECT_THAT(Log(), EndsWith("C3\nplay B G7\nplay B C3\n"));
}

TEST_F(ScriptedEngine, IsGivenASetUpAsMoves) {
  state_ = Must(game_->ParsePosition("black=B2,C3 white=D4 turn=W"));
  terms_.set_up = state_.get();
  Begin(R"(printf '= pass\n\n')");
  Think();
  EXPECT_THAT(Log(),
              EndsWith("0.5\nplay B C3\nplay B B2\nplay W D4\ngenmove W\n"));
}

TEST_F(ScriptedEngine, IsToldItsClockInWholeSeconds) {
  terms_.clock = {absl::Seconds(99.5), absl::Seconds(0.1)};
  Begin(R"(printf '= pass\n\n')");
  bot_->SetTimeLeft(absl::Seconds(70.9));
  Think();
  EXPECT_THAT(Log(),
              EndsWith("time_settings 100 0 0\ntime_left B 70 0\ngenmove B\n"));
}

TEST_F(ScriptedEngine, IsToldItsIncrementIfItKnowsKataGosCommand) {
  terms_.clock = {absl::Seconds(99.5), absl::Seconds(0.1)};
  unknown_ = "time_left";
  Begin(R"(printf '= pass\n\n')");
  bot_->SetTimeLeft(absl::Seconds(70.9));
  EXPECT_EQ(Think().kind, Decision::Kind::kMove);
  EXPECT_THAT(Log(), EndsWith("kata-time_settings fischer 99.5 0.1\n"
                              "time_left B 70.9 0\ngenmove B\n"));
}

TEST_F(ScriptedEngine, LosesOnTimeByItsClockAndNotByTheTimeout) {
  terms_.clock = {absl::Seconds(1)};
  Begin("sleep 3600", absl::Hours(1));
  bot_->SetTimeLeft(absl::Milliseconds(10));
  const Decision decision = Think();
  EXPECT_EQ(decision.kind, Decision::Kind::kForfeit);
  EXPECT_EQ(decision.forfeit_reason, ForfeitReason::kTime);
}

TEST_F(ScriptedEngine, IsStartedOnceForManyGames) {
  Begin(R"(printf '= Resign\n\n')");
  EXPECT_EQ(Think().kind, Decision::Kind::kResign);
  Must(bot_->NewGame(0));
  EXPECT_EQ(Log().rfind("start"), 0);
}

TEST_F(ScriptedEngine, ForfeitsByCrashingAndIsStartedAgain) {
  Begin("echo out of memory >&2; exit 3");
  EXPECT_THAT(ForfeitCause(),
              AllOf(HasSubstr("`genmove B` it exited with status 3"),
                    HasSubstr("out of memory")));
  Must(bot_->NewGame(0));
  EXPECT_THAT(Log(), HasSubstr("genmove B\nstart\n"));
}

TEST_F(ScriptedEngine, ForfeitsByHangingAndLeavesNoProcess) {
  Begin("sleep 3600 & sleep 3600", absl::Seconds(3));
  EXPECT_THAT(ForfeitCause(), HasSubstr("did not answer in time (3s)"));
  // This waits for as long as any of them lives.
  std::FILE* log = std::fopen((folder_ / "log").c_str(), "r");
  ASSERT_NE(log, nullptr);
  EXPECT_EQ(flock(fileno(log), LOCK_EX), 0);
  std::fclose(log);
}

TEST_F(ScriptedEngine, ForfeitsByAnIllegalMove) {
  Begin(R"(printf '= C3\n\n')");
  Play("C3");
  EXPECT_THAT(ForfeitCause(), HasSubstr("it played a bad move"));
}

TEST_F(ScriptedEngine, ForfeitsByRefusingALegalMove) {
  Begin("");
  Play("A1");
  EXPECT_EQ(ForfeitCause(), "it refused `play B A1`: illegal move");
}

TEST_F(ScriptedEngine, ForfeitsByEndlessOutput) {
  Begin("cat /dev/zero");
  EXPECT_THAT(ForfeitCause(), HasSubstr("a line of over 1 MiB"));
}

TEST_F(ScriptedEngine, MayFloodItsStandardError) {
  Begin(R"(head -c 500000 /dev/zero >&2; printf '= pass\n\n')");
  EXPECT_EQ(state_->FormatMove(Think().move), "pass");
}

TEST_F(ScriptedEngine, AStopIsNoForfeit) {
  Begin("sleep 3600");
  stop_.request_stop();
  EXPECT_TRUE(absl::IsCancelled(bot_->Think(*state_).status()));
}

TEST_F(ScriptedEngine, OneThatWillNotStartIsAnError) {
  StartCommand("no-such-engine --mode gtp", absl::Minutes(1));
  EXPECT_EQ(ErrorOf(bot_->NewGame(0)),
            "'peer' will not start: cannot run no-such-engine: No such file or "
            "directory");
  StartCommand("sh -c 'echo bad flag >&2; exit 2'", absl::Minutes(1));
  EXPECT_THAT(ErrorOf(bot_->NewGame(0)),
              AllOf(HasSubstr("status 2"), HasSubstr("bad flag")));
}

TEST_F(ScriptedEngine, MayPrintABannerThatLooksLikeARefusal) {
  StartCommand(
      R"(sh -c 'echo "? for help"; while read -r line; do printf "= pass\n\n"; done')",
      absl::Minutes(1));
  Must(bot_->NewGame(0));
  EXPECT_EQ(state_->FormatMove(Think().move), "pass");
}

TEST_F(ScriptedEngine, MayAddLinesAfterItsMove) {
  Begin(R"(printf '= pass \ninfo done\n\n')");
  EXPECT_EQ(state_->FormatMove(Think().move), "pass");
}

TEST_F(ScriptedEngine, HasItsBadMoveEscapedOnce) {
  Begin(R"(printf '= x\033y\377\n\n')");
  // A reply loses its control characters, and is made UTF-8, as it is read.
  EXPECT_THAT(ForfeitCause(), HasSubstr(R"('x y\xc3\xbf')"));
}

}  // namespace
}  // namespace spar::engine
