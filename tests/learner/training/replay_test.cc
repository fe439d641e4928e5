#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "games/backgammon/features.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/training/game_samples.h"
#include "learner/training/replay_window.h"
#include "rapidcheck.h"
#include "tests/learner/records.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatEq;
using testing::HasSubstr;

class Replaying : public testing::Test {
 protected:
  static constexpr Move kPass = 9;

  net::TrainingBatch BatchOf(const GameSamples& samples, int sample,
                             int symmetry = 0) {
    net::TrainingBatch batch;
    samples.AddTo(batch, sample, game_->encoding(),
                  game_->symmetries()[symmetry]);
    return batch;
  }

  std::string ErrorAfter(const std::function<void(v1::GameRecord&)>& spoil) {
    v1::GameRecord record = record_;
    spoil(record);
    return ErrorOf(Replay(record, *game_, 1));
  }

  // `size` samples, each with `label` as its score in score units.
  GameSamples Labelled(int size, int label) {
    std::vector<Move> moves = {4, 0, 1};
    moves.resize(size - 2);
    moves.insert(moves.end(), 2, kPass);
    GameSamples samples = Must(Replay(RecordOfMoves(*game_, moves), *game_, 1));
    for (auto& sample : samples.samples) {
      sample.target.score = label * kPointsPerScoreUnit;
    }
    return samples;
  }

  std::map<float, int> Draws(const ReplayWindow& window, int count = 200) {
    Random random(1);
    std::map<float, int> draws;
    for (const float label : window.Sample(count, random).score) ++draws[label];
    return draws;
  }

  std::shared_ptr<const Game> game_ = Must(MakeGame("go3,komi=1"));
  // Black takes the centre and so all nine points, and wins by 8.
  v1::GameRecord record_ =
      RecordOfMoves(*game_, std::array<Move, 3>{4, kPass, kPass});
};

TEST_F(Replaying, TargetsBlendTheResultWithLaterSearchesForTheSideToMove) {
  const GameSamples samples = Must(Replay(record_, *game_, 0.5));
  ASSERT_EQ(samples.size(), 3);
  EXPECT_THAT(BatchOf(samples, 2).outcomes, ElementsAre(0.75, 0.25));
  EXPECT_THAT(BatchOf(samples, 1).outcomes, ElementsAre(0.375, 0.625));
  EXPECT_THAT(BatchOf(samples, 0).outcomes, ElementsAre(0.5625, 0.4375));
  EXPECT_THAT(BatchOf(samples, 2).score, ElementsAre(FloatEq(4.0 / 20)));
  EXPECT_THAT(BatchOf(samples, 1).score, ElementsAre(FloatEq(-2.0 / 20)));
  EXPECT_EQ(BatchOf(samples, 0).ownership, std::vector<float>(9, 1));
  EXPECT_EQ(BatchOf(samples, 1).ownership, std::vector<float>(9, -1));
}

TEST_F(Replaying, AMoveWithoutAnExpectationIsLeftOutOfTheBlend) {
  record_.set_expected_chances(4, 0);
  record_.set_expected_chances(5, 0);
  EXPECT_THAT(BatchOf(Must(Replay(record_, *game_, 0.5)), 2).outcomes,
              ElementsAre(1, 0));
}

TEST_F(Replaying, TheReplyIsTheNextMovesPolicyIfItHasOne) {
  const GameSamples all = Must(Replay(record_, *game_, 1));
  EXPECT_THAT(BatchOf(all, 0).policy,
              ElementsAre(0, 0, 0, 0, 1, 0, 0, 0, 0, 0));
  EXPECT_THAT(BatchOf(all, 0).reply, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 0, 1));
  EXPECT_THAT(BatchOf(all, 2).reply, Each(0));

  record_.set_policy_sizes(1, 0);
  record_.mutable_policy_indices()->RemoveLast();
  record_.mutable_policy_weights()->RemoveLast();
  const GameSamples some = Must(Replay(record_, *game_, 1));
  ASSERT_EQ(some.size(), 2);
  EXPECT_THAT(BatchOf(some, 0).reply, Each(0));
}

TEST_F(Replaying, ASampleUnderASymmetryIsThatOfTheMirroredGame) {
  game_ = Must(MakeGame("go5"));
  EXPECT_TRUE(rc::check([this](uint64_t seed) {
    const int which = seed % game_->symmetries().size();
    const v1::GameRecord record = RandomRecord(*game_, seed, 1);
    std::vector<Move> mirrored;
    for (const Move move : record.moves()) {
      mirrored.push_back(move < 25 ? game_->symmetries()[which].points[move]
                                   : move);
    }
    const int sample = Random(seed).Below(record.moves_size());
    const net::TrainingBatch got =
        BatchOf(Must(Replay(record, *game_, 1)), sample, which);
    const net::TrainingBatch want = BatchOf(
        Must(Replay(RecordOfMoves(*game_, mirrored), *game_, 1)), sample);
    RC_ASSERT(got.policy == want.policy);
    RC_ASSERT(got.reply == want.reply);
    RC_ASSERT(got.ownership == want.ownership);
    RC_ASSERT(got.points == want.points);
  }));
}

TEST_F(Replaying, ABadRecordIsRefusedWithTheReason) {
  using Record = v1::GameRecord;
  EXPECT_EQ(ErrorAfter([](Record& r) { r.set_moves(1, 4); }),
            "move 2 is illegal");
  EXPECT_EQ(ErrorAfter([](Record& r) { r.set_moves(0, ~Move{0}); }),
            "move 1 is illegal");
  EXPECT_EQ(ErrorAfter([](Record& r) { r.set_moves(0, kPass); }),
            "move 3 is after the end");
  EXPECT_THAT(ErrorAfter([](Record& r) { r.set_moves(2, 0); }),
              HasSubstr("before the end"));
  EXPECT_THAT(ErrorAfter([](Record& r) { r.set_result_score(7); }),
              HasSubstr("result"));
  EXPECT_THAT(ErrorAfter([](Record& r) { r.set_result_chances(0, NAN); }),
              HasSubstr("result"));
  EXPECT_EQ(ErrorAfter([](Record& r) { r.set_policy_indices(2, 10); }),
            "move 3 has an invalid policy");
  EXPECT_EQ(ErrorAfter([](Record& r) { r.set_policy_weights(0, 0); }),
            "move 1 has an invalid policy");
  EXPECT_THAT(ErrorAfter([](Record& r) { r.set_policy_sizes(0, ~0U); }),
              HasSubstr("length"));
  EXPECT_THAT(ErrorAfter([](Record& r) { r.clear_expected_scores(); }),
              HasSubstr("length"));
  for (const float bad : {NAN, INFINITY, -1.F, 0.9F}) {
    EXPECT_THAT(ErrorAfter([&](Record& r) { r.set_expected_chances(3, bad); }),
                HasSubstr("move 2 has an expected outcome"));
  }
  EXPECT_THAT(ErrorAfter([](Record& r) { r.set_expected_scores(0, NAN); }),
              HasSubstr("move 1 has an expected outcome"));
}

TEST_F(Replaying, AResultFromAnEarlierCountStands) {
  game_ = Must(MakeGame("go3,komi=1,scoring=territory"));
  const std::array<Move, 5> moves = {4, kPass, kPass, kPass, kPass};
  v1::GameRecord record = RecordOfMoves(*game_, moves);
  record.set_result_score(-3);
  record.set_result_chances(0, 0);
  record.set_result_chances(1, 1);
  EXPECT_EQ(Must(Replay(record, *game_, 1)).samples[0].target.score, -3);
  record.set_count_version(1);
  EXPECT_THAT(ErrorOf(Replay(record, *game_, 1)), HasSubstr("result"));
}

using Window = Replaying;
using testing::Key;

TEST_F(Window, SamplesPositionsUniformlyRatherThanGames) {
  ReplayWindow window(game_, 1 << 20);
  window.Add(Labelled(2, 1), 100);
  window.Add(Labelled(5, 2), 100);
  EXPECT_NEAR(Draws(window, 7000)[1], 2000, 150);
}

TEST_F(Window, ShowsEverySymmetry) {
  ReplayWindow window(game_, 1 << 20);
  const std::array<Move, 4> moves = {0, 1, kPass, kPass};
  window.Add(Must(Replay(RecordOfMoves(*game_, moves), *game_, 1)), 100);
  Random random(1);
  std::set<std::vector<float>> ownerships;
  for (int i = 0; i < 500; ++i) {
    ownerships.insert(window.Sample(1, random).ownership);
  }
  EXPECT_EQ(ownerships.size(), 16);  // For each of the two sides.
}

TEST_F(Window, KeepsTheLatestGamesThatMakeUpTheWantedPositions) {
  ReplayWindow window(game_, 1 << 20);
  for (int i = 1; i <= 6; ++i) window.Add(Labelled(4, i), /*wanted=*/10);
  EXPECT_EQ(window.positions(), 12);
  EXPECT_THAT(Draws(window), ElementsAre(Key(4), Key(5), Key(6)));
}

TEST_F(Window, RefilledBackwardsItHoldsTheSameGames) {
  ReplayWindow window(game_, 1 << 20);
  int label = 6;
  while (window.AddOlder(Labelled(4, label), /*wanted=*/10)) --label;
  EXPECT_THAT(Draws(window), ElementsAre(Key(4), Key(5), Key(6)));
  window.Add(Labelled(4, 7), /*wanted=*/10);
  EXPECT_THAT(Draws(window), ElementsAre(Key(5), Key(6), Key(7)));
}

TEST_F(Window, NeverOutgrowsItsBytes) {
  const int64_t limit = (2 * Labelled(4, 0).bytes()) + 1;
  ReplayWindow window(game_, limit);
  for (int i = 1; i <= 50; ++i) {
    window.Add(Labelled(4, i), /*wanted=*/1000);
    ASSERT_LE(window.bytes(), limit);
  }
  EXPECT_FALSE(window.AddOlder(Labelled(4, 0), /*wanted=*/1000));
  EXPECT_THAT(Draws(window), ElementsAre(Key(49), Key(50)));
}

// The record expects all six outcomes alike, to the very end.
TEST(ReplayingBackgammon, NoTargetHasAGammonThatHasBeenSaved) {
  const auto game = Must(MakeGame("backgammon"));
  int saved = 0;
  for (int sequence = 0; sequence < 5; ++sequence) {
    v1::GameRecord record = RandomRecord(*game, 1, sequence);
    record.clear_expected_scores();
    const GameSamples samples = Must(Replay(record, *game, 0.5));
    for (int i = 0; i < samples.size(); ++i) {
      const auto& chances = samples.samples[i].target.chances;
      EXPECT_NEAR(std::reduce(chances.begin(), chances.end()), 1, 1e-5);
      const int inputs = i * backgammon::kInputCount;
      if (samples.globals[inputs + backgammon::kBorneOff] == 0) continue;
      EXPECT_EQ(chances[4] + chances[5], 0);
      ++saved;
    }
  }
  EXPECT_GT(saved, 0);
}

}  // namespace
}  // namespace spar::learner
