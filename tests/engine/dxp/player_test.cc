#include "engine/dxp/player.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/dxp/message.h"
#include "engine/process/tcp.h"
#include "games/draughts/fen.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string kAccepted = "APeer" + std::string(28, ' ') + "0";

// The test is the other program, and writes its messages in advance.
class DxpPeer : public testing::Test {
 protected:
  void Connect(const std::string& game) {
    Must(listener_.Listen());
    game_ = Must(MakeGame(game));
    state_ = game_->Start();
    const PlayerSpec spec = {.source = listener_.address()};
    group_ = Must(NewDxpPlayer({"peer", *game_, spec, absl::Minutes(1),
                                "move-time=0.1"}))
                 ->NewBotGroup({});
    bot_ = group_->NewBot();
    Must(bot_->NewGame(0));
    peer_.emplace(Must(listener_.Accept()), '\0');
  }

  Decision Think(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) Must(peer_->WriteLine(message));
    return Must(bot_->Think(*state_)).value_or(Decision{});
  }

  void Play(std::string_view text) {
    const Move move = Must(state_->ParseMove(text));
    bot_->Observe(*state_, move);
    state_->Play(move);
  }

  std::vector<std::string> Heard() {
    bot_.reset();
    std::vector<std::string> messages;
    for (auto line = peer_->ReadLine(); line.ok(); line = peer_->ReadLine())
      messages.push_back(*line);
    return messages;
  }

  Socket listener_ = Must(Socket::Bind("127.0.0.1:0"));
  std::optional<LineSocket> peer_;
  std::shared_ptr<const Game> game_;
  std::unique_ptr<State> state_;
  std::unique_ptr<BotGroup> group_;
  std::unique_ptr<Bot> bot_;
};

TEST_F(DxpPeer, IsAskedForAGameOnItsFirstTurnAndHearsOurMoves) {
  Connect("international");
  EXPECT_EQ(
      state_->FormatMove(Think({"Chello", kAccepted, "M0001322800"}).move),
      "32-28");
  Play("32-28");
  Play("19-23");
  EXPECT_EQ(state_->FormatMove(Think({"B001W", "M000128190123"}).move),
            "28x19");
  EXPECT_THAT(Heard(),
              ElementsAre("R01Spar" + std::string(28, ' ') + "W001600A",
                          "M0000192300", "K1", "E01"));
}

TEST_F(DxpPeer, ThatEndsTheGameEarlyIsAskedToPlayOn) {
  Connect("international,fen=B:WK46,50:B1,K2");
  Think({kAccepted, "M0000010600"});
  Play("1-6");
  Play("50-45");
  EXPECT_EQ(state_->FormatMove(Think({"E20", kAccepted, "M0000061100"}).move),
            "6-11");
  EXPECT_THAT(Heard(),
              ElementsAre(testing::EndsWith("Z001600BZzZ" +
                                            std::string(43, 'e') + "Weeew"),
                          "M0000504500", "E00", StartsWith("R01"), "E01"));
}

TEST_F(DxpPeer, MayResign) {
  Connect("international");
  EXPECT_EQ(Think({kAccepted, "E10"}).kind, Decision::Kind::kResign);
}

TEST_F(DxpPeer, ForfeitsByAnIllegalMove) {
  Connect("international");
  EXPECT_EQ(Think({kAccepted, "M0000322200"}).forfeit_reason,
            ForfeitReason::kIllegal);
}

TEST_F(DxpPeer, ForfeitsByRefusingTheGame) {
  Connect("international");
  EXPECT_EQ(Think({"APeer2"}).forfeit_reason, ForfeitReason::kRefusal);
}

TEST(DxpMessages, ABrokenMoveIsRefused) {
  for (const char* message :
       {"", "M", "M00003228", "M0000322801", "M00003x2800"})
    EXPECT_THAT(
        ErrorOf(ParseDxpMove(draughts::kInternational.start(), message)),
        HasSubstr("no MOVE message"));
}

TEST(DxpMessages, TimeIsWholeMinutesForEnoughMoves) {
  const auto fields = [](double seconds) {
    const DxpTime time = DxpTime::For(absl::Seconds(seconds));
    return std::pair(time.minutes, time.moves);
  };
  EXPECT_EQ(fields(0.3), std::pair(1, 200));
  EXPECT_EQ(fields(0.001), std::pair(1, 999));
  EXPECT_EQ(fields(3), std::pair(5, 100));
}

TEST(DxpPlayer, RefusesOtherGamesAddressesAndLimits) {
  const auto error = [](const char* game, const char* address,
                        const char* level) {
    return ErrorOf(NewDxpPlayer(
        {"", *Must(MakeGame(game)), {.source = address}, {}, level}));
  };
  EXPECT_THAT(error("english", "127.0.0.1:1", ""), HasSubstr("not english"));
  EXPECT_THAT(error("international", "27531", ""), HasSubstr("dxp:HOST:PORT"));
  EXPECT_THAT(error("international", "127.0.0.1:1", "depth=3"),
              HasSubstr("only time"));
}

}  // namespace
}  // namespace spar::engine
