#include "engine/hub/player.h"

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
using ::testing::HasSubstr;

// An engine that logs every command, meets `go` with its first argument and
// `pos` with its second.
constexpr std::string_view kHubScript = R"(
while read -r line; do
  echo "$line" >>"$(dirname "$0")/log"
  case $line in
    hub) printf '== A banner ==\nparam name=variant value=losing\nwait\n' ;;
    init) echo ready ;;
    ping) echo pong ;;
    pos*) eval "$2" ;;
    go*) eval "$1" ;;
  esac
done
)";

class ScriptedHubEngine : public testing::Test {
 protected:
  absl::Status Begin(std::string_view on_go, std::string_view on_pos = "",
                     absl::Duration timeout = absl::Minutes(1)) {
    const std::string command =
        absl::StrCat("sh '", folder_.Write("engine", kHubScript).string(),
                     "' \"", on_go, "\" \"", on_pos, "\"");
    group_ = Must(NewHubPlayer("peer", *game_, command, "depth=3", timeout))
                 ->NewBotGroup({});
    bot_ = group_->NewBot();
    return bot_->NewGame(0);
  }

  Decision Think() { return Must(bot_->Think(*state_)).value_or(Decision{}); }

  void Play(std::string_view text) {
    const Move move = Must(state_->ParseMove(text));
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
  std::shared_ptr<const Game> game_ = Must(MakeGame("english,fen=W:W22:B10"));
  std::unique_ptr<State> state_ = game_->Start();
  std::unique_ptr<BotGroup> group_;
  std::unique_ptr<Bot> bot_;
};

TEST_F(ScriptedHubEngine, HearsTheWholeGameAndMayPrintNoise) {
  Must(Begin(R"(printf 'info depth=1\n= noise\ndone move=18x11x15\r\n')"));
  Play("22-18");
  Play("10-15");
  EXPECT_EQ(state_->FormatMove(Think().move), "18x11");
  EXPECT_EQ(Log(),
            "hub\nset-param name=variant value=english\ninit\nnew-game\n"
            "pos pos=Weeeeeeeeebeeeeeeeeeeeweeeeeeeeee\nping\n"
            "pos pos=Weeeeeeeeebeeeeeeeeeeeweeeeeeeeee moves=\"22-18 10-15\"\n"
            "level depth=3\ngo think\n");
}

TEST_F(ScriptedHubEngine, HearsOfASetUpAndOfItsClock) {
  Must(Begin("echo done move=1-5"));
  state_ = Must(game_->ParsePosition("B:W32:B1"));
  Must(bot_->Begin({.set_up = state_.get(),
                    .clock = MatchClock{absl::Seconds(99), absl::Seconds(2)}}));
  bot_->SetTimeLeft(absl::Seconds(70.5));
  EXPECT_EQ(state_->FormatMove(Think().move), "1-5");
  EXPECT_THAT(Log(), HasSubstr("pos pos=Bbeeeeeeeeeeeeeeeeeeeeeeeeeeeeeew\n"
                               "level depth=3 time=68.500 inc=2.000\ngo"));
}

TEST_F(ScriptedHubEngine, ForfeitsByCrashingAndIsStartedAgain) {
  Must(Begin("echo out of memory >&2; exit 3"));
  EXPECT_THAT(ForfeitCause(), AllOf(HasSubstr("it exited with status 3"),
                                    HasSubstr("out of memory")));
  Must(bot_->NewGame(0));
  EXPECT_THAT(Log(), HasSubstr("go think\nhub\n"));
}

TEST_F(ScriptedHubEngine, ForfeitsByNeverEndingItsSearch) {
  Must(Begin("echo info depth=1", "", absl::Seconds(3)));
  EXPECT_THAT(ForfeitCause(), HasSubstr("did not answer in time (3s)"));
}

TEST_F(ScriptedHubEngine, ForfeitsByAnIllegalMove) {
  Must(Begin("echo done move=22-26"));
  EXPECT_THAT(ForfeitCause(), HasSubstr("bad move: 22-26 is illegal"));
}

TEST_F(ScriptedHubEngine, ForfeitsByAnError) {
  Must(Begin("echo error message=lost"));
  EXPECT_EQ(ForfeitCause(), "it refused `pos, level, go`: lost");
}

TEST_F(ScriptedHubEngine, OneThatRefusesTheBoardWillNotStart) {
  EXPECT_EQ(ErrorOf(Begin("", "echo error message=size")),
            "'peer' will not start: it refused `new-game, pos, ping`: size");
}

TEST(HubPlayer, NeedsDraughtsAndALevelThatEnds) {
  const auto error = [](const std::string& game, std::string_view level) {
    return ErrorOf(NewHubPlayer("peer", *Must(MakeGame(game)), "engine", level,
                                absl::Minutes(1)));
  };
  EXPECT_EQ(error("go9", "depth=1"), "a Hub engine plays draughts, not go9");
  EXPECT_THAT(error("polish", "infinite"), HasSubstr("not infinite"));
  EXPECT_THAT(error("polish", "nodes=many"), HasSubstr("nodes is 'many'"));
}

}  // namespace
}  // namespace spar::engine
