#include "learner/storage/game_log.h"

#include <algorithm>
#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/storage/frame.h"
#include "learner/storage/stored_games.h"
#include "rapidcheck.h"
#include "tests/learner/records.h"
#include "tests/learner/storage/crashing_file_system.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GameLogTest : public testing::Test {
 protected:
  void Open(int64_t segment_bytes = GameLog::kSegmentBytes) {
    log_ = Must(GameLog::Open(
        disk_, "games",
        [this](std::string_view line) { notices_.emplace_back(line); },
        segment_bytes));
  }

  // Each game has three moves, of which two are trainable.
  absl::StatusOr<std::vector<bool>> Append(
      uint64_t actor, const std::vector<uint64_t>& sequences) {
    std::vector<v1::GameRecord> games(sequences.size());
    std::vector<const v1::GameRecord*> pointers;
    for (size_t i = 0; i < games.size(); ++i) {
      games[i].set_actor(actor);
      games[i].set_sequence(sequences[i]);
      for (const int size : {1, 0, 2}) {
        games[i].add_moves(7);
        games[i].add_policy_sizes(size);
      }
      pointers.push_back(&games[i]);
    }
    return log_->Append(pointers);
  }

  std::vector<uint64_t> Stored() {
    std::vector<uint64_t> sequences;
    Must(log_->ReadBackwards(
        [&](int64_t /*number*/, const v1::GameRecord& game) {
          sequences.insert(sequences.begin(), game.sequence());
          return true;
        }));
    return sequences;
  }

  std::string& Segment(int number) {
    return disk_.files.at("0000000" + std::to_string(number) + ".games").bytes;
  }

  CrashingFileSystem disk_;
  std::unique_ptr<GameLog> log_;
  std::vector<std::string> notices_;
};

TEST_F(GameLogTest, AResentGameIsStoredOnceEvenAfterARestart) {
  Open(/*segment_bytes=*/100);
  EXPECT_THAT(Must(Append(1, {1, 2})), ElementsAre(true, true));
  for (uint64_t i = 11; i <= 15; ++i) Must(Append(2, {i}));
  ASSERT_GT(disk_.files.size(), 2);
  Open();
  EXPECT_THAT(Must(Append(1, {2, 3})), ElementsAre(false, true));
  EXPECT_THAT(Stored(), ElementsAre(1, 2, 11, 12, 13, 14, 15, 3));
  const GameTotals totals{
      .games = 8, .positions = 24, .trainable_positions = 16};
  EXPECT_EQ(log_->totals(), totals);
  EXPECT_EQ(Must(GameLog::Count(disk_, "games")), totals);
  EXPECT_THAT(notices_, testing::IsEmpty());
}

TEST_F(GameLogTest, ATornTailIsDroppedAndReported) {
  Open();
  Must(Append(1, {1, 2}));
  Segment(1).pop_back();
  Open();
  EXPECT_THAT(Must(Append(1, {2, 3})), ElementsAre(true, true));
  EXPECT_THAT(Stored(), ElementsAre(1, 2, 3));
  EXPECT_THAT(notices_,
              ElementsAre(HasSubstr("00000001.games: dropped a torn")));
}

TEST_F(GameLogTest, ADamagedByteCostsOnlyItsOwnRecord) {
  Open();
  Must(Append(1, {1}));
  const size_t begin = Segment(1).size();
  Must(Append(1, {2}));
  const size_t end = Segment(1).size();
  Must(Append(1, {3}));
  for (size_t at = begin; at < end; ++at) {
    Segment(1)[at] ^= 0x10;
    notices_.clear();
    Open();
    EXPECT_THAT(Stored(), ElementsAre(1, 3));
    EXPECT_THAT(notices_,
                ElementsAre(testing::EndsWith("damaged record at byte " +
                                              std::to_string(begin))));
    Segment(1)[at] ^= 0x10;
  }
}

TEST_F(GameLogTest, ADamagedSummaryIsRebuiltFromTheSegmentBefore) {
  Open(/*segment_bytes=*/60);
  Must(Append(1, {1, 2}));
  Must(Append(2, {9}));
  Segment(2)[20] ^= 1;
  Open();
  EXPECT_EQ(log_->totals().games, 3);
  EXPECT_THAT(Must(Append(1, {2})), ElementsAre(false));
}

// The last one alone knows which games a resend would double.
TEST_F(GameLogTest, ASegmentThatTheDiskCannotReadIsSkippedUnlessItIsTheLast) {
  Open(/*segment_bytes=*/60);
  for (const uint64_t i : {1, 3, 5}) Must(Append(1, {i, i + 1}));
  disk_.files.at("00000002.games").bad_sector = true;
  Open();
  EXPECT_THAT(Stored(), ElementsAre(1, 2, 5, 6));
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("read games/00000002.games")));
  disk_.files.at("00000003.games").bad_sector = true;
  EXPECT_THAT(ErrorOf(GameLog::Open(disk_, "games", nullptr)),
              HasSubstr("read games/00000003.games"));
}

TEST_F(GameLogTest, AfterAFailedWriteNothingIsAcknowledged) {
  Open();
  disk_.syncs_left = 0;
  EXPECT_EQ(ErrorOf(Append(1, {1})), "the disk failed");
  disk_.syncs_left = 100;
  EXPECT_EQ(ErrorOf(Append(1, {1})), "the disk failed");
  EXPECT_EQ(log_->totals().games, 0);
}

TEST_F(GameLogTest, ALaterFormatIsRefusedUntouched) {
  v1::LogEntry entry;
  entry.mutable_summary()->set_version(2);
  const std::string bytes = EncodeFrame(entry.SerializeAsString()) + "more";
  disk_.files["00000001.games"].bytes = bytes;
  EXPECT_THAT(ErrorOf(GameLog::Open(disk_, "games", nullptr)),
              HasSubstr("later version"));
  EXPECT_EQ(Segment(1), bytes);
}

TEST_F(GameLogTest, AGameThatAPowerCutTookFromBeforeAnotherIsStoredAgain) {
  Open(/*segment_bytes=*/100);
  const size_t begin = Segment(1).size();
  Must(Append(1, {1, 2, 3}));
  Segment(1)[begin + 20] ^= 1;
  Open(/*segment_bytes=*/100);
  // Only the summary of a later segment now knows of the gap.
  for (uint64_t i = 11; i <= 13; ++i) Must(Append(2, {i}));
  Open();
  EXPECT_THAT(Must(Append(1, {1, 2, 3})), ElementsAre(true, false, false));
  Open();
  EXPECT_THAT(Must(Append(1, {1, 2, 3})), ElementsAre(false, false, false));
}

TEST_F(GameLogTest, ThreadsThatAppendTheSameGamesStoreEachOnce) {
  Open(/*segment_bytes=*/1000);
  std::atomic<int> stored = 0;
  std::vector<std::jthread> threads(8);
  for (int i = 0; i < 8; ++i) {
    threads[i] = std::jthread([&, actor = 1 + (i % 2)] {
      for (uint64_t sequence = 1; sequence <= 200; ++sequence)
        stored += Must(Append(actor, {sequence})).at(0) ? 1 : 0;
    });
  }
  threads.clear();
  EXPECT_EQ(stored, 400);
  EXPECT_EQ(Stored().size(), 400);
}

TEST_F(GameLogTest, AReaderNumbersTheGamesAndLeavesATornEndAlone) {
  Open(/*segment_bytes=*/100);
  for (uint64_t i = 1; i <= 7; ++i) Must(Append(1, {i}));
  Segment(2)[20] ^= 1;  // In its summary.
  Segment(disk_.files.size()) += "half a rec";
  const std::string last = Segment(disk_.files.size());
  const auto read = [this](GameOrder order) {
    std::vector<int64_t> numbers;
    Must(ReadStoredGames(
        disk_, "games", order,
        [this](std::string_view line) { notices_.emplace_back(line); },
        [&](int64_t number, const v1::GameRecord& game) {
          EXPECT_EQ(number, game.sequence());
          numbers.push_back(number);
          return numbers.size() < 6;
        }));
    return numbers;
  };
  EXPECT_THAT(read(GameOrder::kLatestFirst), ElementsAre(7, 6, 5, 4, 3, 2));
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("00000002.games: skipped")));
  EXPECT_THAT(read(GameOrder::kOldestFirst), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(Segment(disk_.files.size()), last);
}

TEST_F(GameLogTest, AReaderCanStartAtAnyGame) {
  Open(/*segment_bytes=*/100);
  for (uint64_t i = 1; i <= 20; ++i) Must(Append(1, {i}));
  for (int first = 1; first <= 21; ++first) {
    int64_t next = first;
    Must(ReadStoredGamesFrom(disk_, "games", first, nullptr,
                             [&](int64_t number, const v1::GameRecord& game) {
                               EXPECT_EQ(number, next);
                               EXPECT_EQ(game.sequence(), next++);
                               return true;
                             }));
    EXPECT_EQ(next, 21);
  }
}

TEST_F(GameLogTest, EveryAcknowledgedGameSurvivesPowerCutsExactlyOnce) {
  EXPECT_TRUE(rc::check([this](uint64_t seed) {
    Random random(seed);
    disk_.files.clear();
    // For each of three actors, its first game that is not acknowledged. They
    // are far apart, so that a number tells its actor.
    const std::vector<uint64_t> first = {1, 1001, 2001};
    std::vector<uint64_t> next = first;
    const auto send = [&](int actor) {
      const uint64_t n = next[actor];
      const bool stored = Append(actor, {n, n + 1, n + 2, n + 3}).ok();
      if (stored) next[actor] += 4;
      return stored;
    };
    for (int life = 0; life < 8; ++life) {
      disk_.syncs_left = 1 + random.Below(4);
      Open(/*segment_bytes=*/400);
      while (send(random.Below(3))) {
      }
      // A learner can also die alone, and leave its writes to the system.
      if (random.Below(2) == 0) disk_.CutPower(random);
    }
    disk_.CutPower(random);
    disk_.syncs_left = 100;
    Open();
    std::vector<uint64_t> expected;
    for (int actor = 0; actor < 3; ++actor) {
      RC_ASSERT(send(actor));
      for (uint64_t n = first[actor]; n < next[actor]; ++n)
        expected.push_back(n);
    }
    std::vector<uint64_t> stored = Stored();
    std::ranges::sort(stored);
    RC_ASSERT(stored == expected);
    RC_ASSERT(log_->totals().games == std::ssize(expected));
  }));
}

// It fails if our compiler flags make Protobuf's headers hash in another way
// than its library.
TEST(LogSummary, FindsItsActorsOnceItHasBeenParsed) {
  v1::LogSummary written;
  for (uint64_t actor = 1; actor <= 50; ++actor)
    (*written.mutable_high_water_marks())[actor] = 1;
  v1::LogSummary read;
  ASSERT_TRUE(read.ParseFromString(written.SerializeAsString()));
  for (uint64_t actor = 1; actor <= 50; ++actor)
    EXPECT_TRUE(read.high_water_marks().contains(actor)) << actor;
}

TEST(GameLogOnDisk, KnowsEveryActorsGamesFromASummaryAlone) {
  const ScratchFolder scratch;
  const auto open = [&scratch] {
    return Must(GameLog::Open(FileSystem::Real(), scratch.path(), nullptr,
                              /*segment_bytes=*/1));
  };
  const auto game = Must(MakeGame("go3"));
  std::vector<v1::GameRecord> games;
  for (uint64_t actor = 1; actor <= 50; ++actor)
    games.push_back(RandomRecord(*game, actor, 1));
  for (const v1::GameRecord& record : games)
    Must(open()->Append(std::vector{&record}));
  const auto log = open();
  for (const v1::GameRecord& record : games)
    EXPECT_FALSE(Must(log->Append(std::vector{&record})).front())
        << record.actor();
  EXPECT_EQ(log->totals().games, 50);
}

}  // namespace
}  // namespace spar::learner
