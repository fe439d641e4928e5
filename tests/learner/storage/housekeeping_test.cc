#include <fstream>
#include <string>
#include <vector>

#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/learner.h"
#include "learner/monitoring/run_status.h"
#include "learner/storage/audit.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/frame.h"
#include "learner/storage/game_log.h"
#include "learner/storage/segment.h"
#include "tests/learner/open_database.h"
#include "tests/learner/records.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A run of 100 games, ten to a segment, with networks 0 to 20. Number 11 is the
// best.
class HousekeepingTest : public testing::Test {
 protected:
  HousekeepingTest() {
    options_.config = "go3";
    options_.dir = folder_.dir;
    options_.resources.device = "cpu";
    options_.notify = [this](std::string_view line) {
      notices_.emplace_back(line);
    };
    Resume({"networks=[{blocks: 1 channels: 16}]",
            "window={base_positions: 50 slope: 0}"});
    AddGames();
    AddCandidates();
  }

  void AddGames() {
    const int first = (summary_.games() / 10) + 1;
    for (int segment = first; segment < first + 10; ++segment) {
      std::string bytes = SummaryFrame(summary_);
      for (int i = 0; i < 10; ++i) {
        const auto game = RandomRecord(*game_, 1, summary_.games() + 1);
        bytes += GameFrame(game);
        AddToSummary(game, summary_);
      }
      std::ofstream(SegmentFile(segment)) << bytes;
    }
  }

  void AddCandidates() {
    const auto database = OpenDatabaseIn(folder_);
    for (int number = 1; number <= 20; ++number) {
      fs::copy(folder_.model(0), folder_.model(number));
      Candidate candidate = {.number = number,
                             .stored_at = {.games = 5 * number}};
      Must(database->AddCandidate(candidate));
      Must(database->CloseMatch(
          candidate.match_id,
          number == 11 ? v1::VERDICT_PROMOTED : v1::VERDICT_REJECTED));
    }
  }

  v1::RunStatus Resume(std::vector<std::string> settings = {}) {
    options_.settings = std::move(settings);
    return Must(Learner::Start(options_, {}))->Describe();
  }

  Path SegmentFile(int number) const {
    return SegmentPath(folder_.games(), number);
  }

  int64_t FirstSegment() const {
    return Must(ListSegments(FileSystem::Real(), folder_.games())).front();
  }

  std::vector<std::string> Problems() const {
    return Must(AuditRun(folder_, {})).problems;
  }

  static void FlipByte(const Path& path, size_t at) {
    std::string bytes = Must(ReadFile(path, 1 << 24));
    bytes.at(at) ^= 0x40;
    std::ofstream(path) << bytes;
  }

  ScratchFolder scratch_;
  RunFolder folder_ = {scratch_ / "run"};
  std::shared_ptr<const Game> game_ = Must(MakeGame("go3"));
  LearnerOptions options_;
  v1::LogSummary summary_;
  std::vector<std::string> notices_;
};

TEST_F(HousekeepingTest, PrunedGamesStillCountAndAreNotStoredAgain) {
  EXPECT_EQ(Resume({"retention.keep_games=35"}).games(), 100);
  EXPECT_EQ(FirstSegment(), 7);
  const Audit audit = Must(AuditRun(folder_, {}));
  EXPECT_THAT(audit.problems, IsEmpty());
  EXPECT_EQ(audit.games, 40);
  EXPECT_EQ(audit.deleted_games, 60);
  const auto resent = RandomRecord(*game_, 1, 3);
  const auto log =
      Must(GameLog::Open(FileSystem::Real(), folder_.games(), nullptr));
  EXPECT_THAT(Must(log->Append(std::vector{&resent})), ElementsAre(false));
}

TEST_F(HousekeepingTest, NoLimitTakesTheWindowOrTheLastTwoSegments) {
  const int64_t window =
      Resume({"window.base_positions=700"}).window_positions();
  EXPECT_EQ(Resume({"retention.keep_games=1"}).window_positions(), window);
  EXPECT_THAT(FirstSegment(), testing::AllOf(testing::Gt(1), testing::Lt(9)));
  Resume({"window.base_positions=1"});
  EXPECT_EQ(FirstSegment(), 9);
}

TEST_F(HousekeepingTest, ALimitInMegabytesKeepsTheSegmentsThatFit) {
  for (int segment = 1; segment <= 10; ++segment)
    fs::resize_file(SegmentFile(segment), 300'000);
  const auto excuse = Contains(HasSubstr("stays above 1 MiB"));
  Resume({"retention.max_game_megabytes=1", "window.base_positions=100000"});
  EXPECT_EQ(FirstSegment(), 1);
  EXPECT_THAT(notices_, excuse);
  notices_.clear();
  fs::resize_file(SegmentFile(10), 300'000);  // It was cut off as a torn end.
  Resume({"window.base_positions=50"});
  EXPECT_EQ(FirstSegment(), 8);
  EXPECT_THAT(notices_, testing::Not(excuse));
}

TEST_F(HousekeepingTest, TheBestAndTheLandmarksOutliveTheLimitOnModels) {
  Resume({"retention.keep_models=2"});
  std::vector<int> gone;
  for (int number = 0; number <= 20; ++number) {
    if (!fs::exists(folder_.model(number))) gone.push_back(number);
  }
  EXPECT_THAT(gone, ElementsAre(9, 13, 15, 17, 18));
  Resume({"retention.keep_models=0"});
  EXPECT_THAT(Problems(), IsEmpty());
  fs::remove(folder_.model(11));
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("000011.safetensors")));
}

TEST_F(HousekeepingTest, AResumeReadsNoSegmentFromBeforeTheWindow) {
  for (int segment = 1; segment <= 8; ++segment) {
    fs::remove(SegmentFile(segment));
    fs::create_directory(SegmentFile(segment));  // Reading it would fail.
  }
  EXPECT_EQ(Resume().games(), 100);
}

TEST_F(HousekeepingTest, AChangedByteInAnyFileIsFoundAndItsFileNamed) {
  CoreBudget budget(1);
  options_.limits.games = 1;
  Must(Must(Learner::Start(options_, {}))->Train(budget, {}));
  ASSERT_THAT(Problems(), IsEmpty());
  Random random(1);
  for (const Path& file :
       {SegmentFile(1), SegmentFile(5), SegmentFile(10), folder_.model(13),
        folder_.best(), folder_.checkpoint()}) {
    // A model's header may be laid out in many ways, so aim at its weights.
    const int size = fs::file_size(file);
    const size_t at =
        size - 1 - random.Below(file.extension() == ".games" ? size : size / 2);
    FlipByte(file, at);
    EXPECT_THAT(Problems(), Contains(HasSubstr(file.string()))) << at;
    FlipByte(file, at);
  }
  FlipByte(folder_.database(), 4096);
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("run.db")));
  FlipByte(folder_.database(), 4096);
  FlipByte(folder_.database_log(), 100);
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("ledger is damaged")));
}

TEST_F(HousekeepingTest, ADamagedRunStillHasAStatusAndResumes) {
  FlipByte(SegmentFile(10), 20);  // In its summary.
  FlipByte(SegmentFile(10), fs::file_size(SegmentFile(10)) / 2);
  fs::resize_file(SegmentFile(3), 0);
  std::ofstream(folder_.best()) << "damaged";
  std::ofstream(folder_.checkpoint()) << "damaged";
  EXPECT_EQ(Must(ReadRunStatus(folder_, options_.notify)).games(), 99);
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("state is damaged")));
  EXPECT_EQ(Resume().games(), 99);
  fs::remove(folder_.checkpoint());
  EXPECT_THAT(notices_, Contains(HasSubstr("10.games: skipped a damaged")));
  EXPECT_THAT(Problems(), testing::Each(HasSubstr("/games")));
}

TEST_F(HousekeepingTest, ALostBestNetworkIsRestoredFromItsCopy) {
  fs::resize_file(folder_.model(11), 100);
  EXPECT_EQ(Resume().candidates(), 20);
  EXPECT_THAT(Problems(), IsEmpty());
  fs::remove(folder_.model(11));
  fs::remove(folder_.best());
  EXPECT_THAT(ErrorOf(Learner::Start(options_, {})),
              HasSubstr("000011.safetensors"));
}

TEST_F(HousekeepingTest, ALostCandidateAtTheGateIsSkipped) {
  Candidate candidate = {.number = 21, .stored_at = {}, .opponent = 11};
  Must(OpenDatabaseIn(folder_)->AddCandidate(candidate));
  EXPECT_EQ(Resume().history(20).verdict(), v1::VERDICT_SKIPPED);
}

TEST_F(HousekeepingTest, ADatabaseOfALaterFormatIsRefused) {
  Sqlite later = Must(ReadDatabase(folder_));
  Must(later.Run("PRAGMA user_version = 4"));
  std::ofstream(folder_.database_log()) << EncodeFrame(later.Image());
  EXPECT_THAT(ErrorOf(Learner::Start(options_, {})),
              HasSubstr("ledger has format version 4"));
}

TEST_F(HousekeepingTest, NoChangeToRunDbStopsARunThatHasItsLog) {
  for (const char* change : {"PRAGMA user_version = 7", "DROP TABLE metrics",
                             "DELETE FROM models"}) {
    Sqlite changed = Must(ReadDatabase(folder_));
    Must(changed.Run(change));
    std::ofstream(folder_.database()) << changed.Image();
    EXPECT_EQ(Resume().candidates(), 20) << change;
  }
}

TEST_F(HousekeepingTest, ARunDbThatIsAheadOfTheLogIsKept) {
  fs::copy(folder_.database_log(), scratch_ / "stale");
  Candidate candidate = {.number = 21, .stored_at = {}, .opponent = 11};
  {
    const auto database = OpenDatabaseIn(folder_);
    fs::copy(folder_.model(0), folder_.model(21));
    Must(database->AddCandidate(candidate));
    Must(database->CloseMatch(candidate.match_id, v1::VERDICT_REJECTED));
  }
  fs::rename(scratch_ / "stale", folder_.database_log());
  EXPECT_EQ(Resume().history(20).verdict(), v1::VERDICT_REJECTED);
}

TEST_F(HousekeepingTest, EitherFileOfTheDatabaseRestoresTheOther) {
  const std::string id = Resume().run_id();
  Random random(1);
  for (int trial = 0; trial < 16; ++trial) {
    const Path file =
        trial % 2 == 0 ? folder_.database() : folder_.database_log();
    const int at = random.Below(fs::file_size(file));
    if (trial < 2) {
      fs::remove(file);
    } else if (trial < 8) {
      fs::resize_file(file, at);
    } else {
      FlipByte(file, at);
    }
    EXPECT_EQ(Must(ReadRunStatus(folder_)).candidates(), 20) << trial;
    const v1::RunStatus status = Resume();
    EXPECT_EQ(status.run_id(), id);
    EXPECT_EQ(status.history(10).verdict(), v1::VERDICT_PROMOTED);
    EXPECT_EQ(status.history(19).verdict(), v1::VERDICT_REJECTED);
    EXPECT_THAT(Problems(), IsEmpty()) << trial;
  }
}

TEST_F(HousekeepingTest, ALearnerThatStartsAndPrunesDuringACheckIsNoProblem) {
  AddGames();  // Progress is first told after 16 segments.
  std::unique_ptr<Learner> learner;
  options_.settings = {"retention.keep_games=1", "window.base_positions=1"};
  const auto start = [&](std::string_view /*progress*/) {
    learner = Must(Learner::Start(options_, {}));
  };
  const Audit audit = Must(AuditRun(folder_, {.progress = start}));
  EXPECT_THAT(audit.problems, IsEmpty());
  EXPECT_EQ(audit.deleted_games, 180);
}

TEST_F(HousekeepingTest, MissingFilesAreFound) {
  for (const auto& [file, words] :
       {std::pair(SegmentFile(1), "first 10 games are missing"),
        {SegmentFile(4), "00000004.games: this segment is missing"},
        {SegmentFile(10), "ends at game 90, but the run had reached 100"},
        {folder_.model(13), "000013.safetensors"},
        {folder_.config(), "config.txtpb"},
        {folder_.database(), "run.db"}}) {
    fs::rename(file, scratch_ / "aside");
    EXPECT_THAT(Problems(), Contains(HasSubstr(words)));
    fs::rename(scratch_ / "aside", file);
  }
}

TEST_F(HousekeepingTest, AGameThatIsIllegalOrStoredTwiceIsFound) {
  v1::GameRecord illegal = RandomRecord(*game_, 2, 1);
  illegal.set_moves(0, 77);
  std::ofstream(SegmentFile(10), std::ios::app) << GameFrame(illegal);
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("2-1: move 1 is illegal")));
  std::ofstream(SegmentFile(10), std::ios::app)
      << GameFrame(RandomRecord(*game_, 1, 57));
  EXPECT_THAT(Must(AuditRun(folder_, {.replay_games = false})).problems,
              ElementsAre(HasSubstr("1-57: it is stored twice")));
}

TEST_F(HousekeepingTest, ATornEndIsHarmlessUnlessItTookAStoredGame) {
  std::ofstream(SegmentFile(10), std::ios::app) << "torn";
  const Audit audit = Must(AuditRun(folder_, {}));
  EXPECT_THAT(audit.problems, IsEmpty());
  EXPECT_THAT(audit.notes, Contains(HasSubstr("a torn record")));
  fs::resize_file(SegmentFile(10), fs::file_size(SegmentFile(10)) - 5);
  EXPECT_THAT(Problems(), ElementsAre(HasSubstr("ends at game 99")));
  EXPECT_EQ(Resume().games(), 99);
  EXPECT_THAT(notices_, Contains(HasSubstr("ends at game 99")));
}

TEST(DatabaseTest, KeepsTheGamesOfTheLast50MatchesAndTheSumsOfAll) {
  const ScratchFolder scratch;
  const RunFolder folder = {scratch.path()};
  const auto database = OpenDatabaseIn(folder);
  v1::PairResult pair;
  pair.set_as_first(1);
  pair.set_points(0.5);
  pair.add_first_moves(3);
  pair.add_first_moves(~uint64_t{0});
  for (int number = 0; number <= 52; ++number) {
    Candidate candidate;
    candidate.number = number;
    Must(database->AddCandidate(candidate));
    if (number == 0) continue;
    Must(database->AddPairs(candidate.match_id, {&pair, 1}));
    if (number < 52)
      Must(database->CloseMatch(candidate.match_id, v1::VERDICT_REJECTED));
  }
  Sqlite stored = Must(ReadDatabase(folder));
  std::vector<std::string> games;
  Must(stored.Run(
      "SELECT match_id || ': ' || first_moves FROM pair_games ORDER BY "
      "match_id",
      {}, [&](const Sqlite::Row& row) { games.push_back(row.Text(0)); }));
  EXPECT_EQ(games.size(), 50);
  EXPECT_EQ(games.at(0), "3: 3 18446744073709551615");
  // The pairs of a closed match are never read again.
  Must(stored.Run("DELETE FROM pairs WHERE match_id < 52"));
  const std::vector<Candidate> candidates =
      Must(Must(RunDatabase::Of(std::move(stored)))->Candidates());
  for (const int number : {1, 51, 52}) {
    EXPECT_THAT(candidates.at(number).pairs, ElementsAre(0, 0, 0, 1, 0));
    EXPECT_EQ(candidates.at(number).points.sum_of_squares, 0.25);
  }
}

}  // namespace
}  // namespace spar::learner
