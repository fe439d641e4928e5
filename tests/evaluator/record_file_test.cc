#include "evaluator/match/record_file.h"

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "engine/players/baselines.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace spar::evaluator {
namespace {

using ::testing::HasSubstr;

class RecordFileTest : public testing::TestWithParam<const char*> {
 protected:
  // Two pairs of short games, the last of which is forfeited.
  RecordFileTest() {
    const auto player = engine::NewRandomPlayer(*game_);
    int64_t next = 0;
    const MatchCallbacks callbacks = {
        [&] {
          return next < 2 ? std::optional(PairId{.number = next++})
                          : std::nullopt;
        },
        [&](const PairReport& pair) { pairs_.push_back(pair); }};
    const std::vector<const engine::Player*> players(2, player.get());
    Must(PlayMatch(*game_, players, {.parallel_games = 1}, callbacks, {}));
    for (PairReport& pair : pairs_) {
      for (GameReport& game : pair.games) game.transcript.moves.resize(6);
    }
    GameReport& last = pairs_[1].games[1];
    last.transcript.conceded_by = Turn::kFirst;
    last.transcript.forfeited = true;
    last.forfeit_cause = "it said \"] seed=1 lines=2\"\n";
    last.forfeit_reason = engine::ForfeitReason::kNoise;
    last.luck = 1.0 / 3;
    whole_ = Complete("");
  }

  absl::StatusOr<std::unique_ptr<RecordFile>> Open(
      std::optional<uint64_t> seed = 7, const std::string& players = "us") {
    restored_.clear();
    return RecordFile::Open(
        path_, *game_, {{"other players", players}}, seed,
        [this](const PairReport& pair) { restored_.push_back(pair); });
  }

  void Put(const std::string& text) { std::ofstream(path_) << text; }
  std::string Text() { return Must(ReadFile(path_, 1 << 20)); }

  // The file, once a match has resumed from `text` and ended.
  std::string Complete(const std::string& text) {
    Put(text);
    const auto file = Must(Open());
    for (size_t i = restored_.size(); i < pairs_.size(); ++i)
      Must(file->Append(file->Mended(pairs_[i])));
    return Text();
  }

  // Why it will not resume from `text`, which it must leave alone.
  std::string Refusal(const std::string& text, uint64_t seed = 7,
                      const std::string& players = "us") {
    Put(text);
    std::string error = ErrorOf(Open(seed, players));
    EXPECT_EQ(Text(), text);
    return error;
  }

  ScratchFolder folder_;
  Path path_ = folder_ / "games";
  std::shared_ptr<const Game> game_ = Must(MakeGame(GetParam()));
  std::vector<PairReport> pairs_;
  std::vector<PairReport> restored_;
  std::string whole_;
};

INSTANTIATE_TEST_SUITE_P(Formats, RecordFileTest,
                         testing::Values("go5", "english", "backgammon"));

TEST_P(RecordFileTest, GivesBackItsSeedAndItsResults) {
  EXPECT_EQ(Must(Open(std::nullopt))->seed(), 7);
  ASSERT_EQ(restored_.size(), 2);
  EXPECT_EQ(restored_[1].id(), pairs_[1].id());
  const GameReport& got = restored_[1].games[1];
  const GameReport& given = pairs_[1].games[1];
  EXPECT_EQ(got.half_points, given.half_points);
  EXPECT_EQ(got.points, given.points);
  EXPECT_EQ(got.luck, 1.0 / 3);
  EXPECT_EQ(got.rounds, 1);
  EXPECT_EQ(got.fingerprint, given.fingerprint);
  EXPECT_TRUE(got.transcript.forfeited);
  EXPECT_EQ(got.forfeit_reason, engine::ForfeitReason::kNoise);
}

TEST_P(RecordFileTest, ResumesFromATearAtAnyByte) {
  for (size_t size = 0; size <= whole_.size(); ++size)
    ASSERT_EQ(Complete(whole_.substr(0, size)), whole_) << size;
  EXPECT_EQ(Complete(whole_.substr(0, 500) + std::string(4096, '\0')), whole_);
}

TEST_P(RecordFileTest, AWholeGameStandsThoughItsPartnerWasTorn) {
  pairs_[1].games[0].half_points ^= 2;
  pairs_[1].games[0].transcript.moves.clear();
  EXPECT_EQ(Complete(whole_.substr(0, whole_.size() - 9)), whole_);
}

TEST_P(RecordFileTest, MayHaveBeenSavedOnWindows) {
  Put("\xEF\xBB\xBF" + absl::StrReplaceAll(whole_, {{"\n", "\r\n"}}));
  EXPECT_EQ(Must(Open())->games_found(), 4);
}

TEST_P(RecordFileTest, LosesNoGameToLinesThatEndInCarriageReturns) {
  Put(absl::StrReplaceAll(whole_, {{"\n", "\r"}}));
  EXPECT_EQ(Must(Open())->games_found(), 4);
}

TEST_P(RecordFileTest, LeavesAloneWhatIsNotThisMatch) {
  EXPECT_THAT(Refusal(whole_, 8), HasSubstr("with seed 7, not 8"));
  EXPECT_THAT(Refusal(whole_, 7, "them"), HasSubstr("with other players"));
  EXPECT_THAT(Refusal(absl::StrReplaceAll(whole_, {{"random", "Random"}})),
              HasSubstr("line 1 begins a game that has been changed"));
  for (const std::string& other :
       {game_->FormatRecord(pairs_[0].games[0].transcript), std::string("old"),
        std::string("(;FF[4]GM[1]CA[UTF-8]SZ[5]KM[7];B[cc])")}) {
    EXPECT_THAT(Refusal(other), HasSubstr("not a game of this match"));
    EXPECT_THAT(Refusal(whole_ + other), HasSubstr("not a game of this match"));
  }
}

TEST_P(RecordFileTest, ResumesFromRecordsThatLackALaterTrait) {
  const auto file = Must(RecordFile::Open(
      path_, *game_, {{"other players", "us"}, {"other engines", "new"}}, 7,
      [](const PairReport&) {}));
  EXPECT_EQ(file->games_found(), 4);
}

TEST_P(RecordFileTest, ServesOneMatchAtATime) {
  const auto first = Must(Open());
  EXPECT_THAT(ErrorOf(Open()), HasSubstr("another match is writing"));
}

}  // namespace
}  // namespace spar::evaluator
