// fixtures/run-v1 is a run folder as version 1 of each format wrote it, by
//
//   spar train go3 --dir run-v1 --until-games 40 --threads 1 --seed 1
//     --set 'networks=[{blocks: 1 channels: 16 value_hidden: 16}]'
//     --set window.min_positions=50 --set training.batch_size=8
//     --set self_play.simulations=500 --set self_play.parallel_games=1
//     --set gate.max_pairs=4
//
// Every later version must read it as it is. fixtures/run-v2 has version 2 of
// the database, and also had --set rating.compute_share=0.5. fixtures/run-v3
// has version 3, and is a fork of that one with --until-games 50 --seed 2.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/learner.h"
#include "learner/monitoring/run_status.h"
#include "learner/storage/audit.h"
#include "learner/storage/database/database_file.h"
#include "learner/storage/database/schema.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::learner {
namespace {

LearnerOptions ToResume(const std::string& game, const Path& dir) {
  LearnerOptions options;
  options.config = game;
  options.dir = dir;
  options.resources.device = "cpu";
  return options;
}

class RunFolderVersion1 : public testing::Test {
 protected:
  RunFolderVersion1() {
    std::filesystem::copy("tests/learner/fixtures/run-v1", scratch_.path(),
                          std::filesystem::copy_options::recursive);
  }

  static void ExpectTheRun(const v1::RunStatus& status) {
    EXPECT_EQ(status.game(), "go3");
    EXPECT_EQ(status.games(), 43);
    EXPECT_EQ(status.positions(), 645);
    EXPECT_EQ(status.steps(), 156);
    EXPECT_EQ(status.candidates(), 1);
    EXPECT_EQ(status.promotions(), 1);
    EXPECT_TRUE(status.standing().provisional());
  }

  ScratchFolder scratch_;
};

TEST_F(RunFolderVersion1, HasAStatus) {
  ExpectTheRun(Must(ReadRunStatus({scratch_.path()})));
}

TEST_F(RunFolderVersion1, Resumes) {
  const LearnerOptions options = ToResume("go3", scratch_.path());
  const v1::RunStatus status = Must(Learner::Start(options, {}))->Describe();
  ExpectTheRun(status);
  EXPECT_EQ(status.window_positions(), 369);
}

TEST_F(RunFolderVersion1, GetsANewDatabaseFromItsNetworksIfRunDbIsRuined) {
  const RunFolder folder = {scratch_.path()};
  const std::string id = Must(ReadRunStatus(folder)).run_id();
  const std::string best = Must(ReadFile(folder.best(), 1 << 20));
  std::filesystem::resize_file(folder.database(), 5000);
  const LearnerOptions options = ToResume("go3", folder.dir);
  const v1::RunStatus status = Must(Learner::Start(options, {}))->Describe();
  EXPECT_EQ(status.run_id(), id);
  EXPECT_EQ(status.games(), 43);
  EXPECT_EQ(status.promotions(), 1);
  EXPECT_EQ(status.history(0).steps(), 156);
  EXPECT_EQ(Must(ReadFile(folder.best(), 1 << 20)), best);
  EXPECT_EQ(std::filesystem::file_size(scratch_ / "run.db.damaged"), 5000);
  EXPECT_THAT(Must(AuditRun(folder, {})).problems, testing::IsEmpty());
}

TEST(RunFoldersOfVersion1, KeepTheirBestNetworkWhateverElseIsDamaged) {
  for (const char* damage : {"ALTER TABLE metrics RENAME games TO gamez",
                             "UPDATE bouts SET pairs = -1"}) {
    const ScratchFolder scratch;
    const RunFolder folder = {scratch.path()};
    std::filesystem::copy("tests/learner/fixtures/rated-v1", folder.dir,
                          std::filesystem::copy_options::recursive);
    const std::string best = Must(ReadFile(folder.best(), 1 << 20));
    Sqlite database = Must(ReadDatabase(folder));
    Must(database.Run(damage));
    Must(WriteFileAtomically(folder.database(), database.Image()));
    for (const int number : {1, 2})
      std::filesystem::resize_file(folder.model(number), 100);
    const LearnerOptions options = ToResume("go3", folder.dir);
    EXPECT_EQ(Must(Learner::Start(options, {}))->Describe().promotions(), 1)
        << damage;
    EXPECT_TRUE(Must(ReadFile(folder.best(), 1 << 20)) == best);
  }
}

TEST(StoredRunFolders, AreFoundWhole) {
  for (const auto& fixture :
       std::filesystem::directory_iterator("tests/learner/fixtures")) {
    const Audit audit = Must(AuditRun({fixture.path()}, {}));
    EXPECT_THAT(audit.problems, testing::IsEmpty());
    EXPECT_EQ(audit.games, Must(ReadRunStatus({fixture.path()})).games());
  }
}

TEST(RunFoldersOfVersion1, AreMigratedOnDiskByALearnerAndNeverByAReader) {
  for (const auto& fixture :
       std::filesystem::directory_iterator("tests/learner/fixtures")) {
    if (!fixture.path().string().ends_with("-v1")) continue;
    SCOPED_TRACE(fixture.path());
    const ScratchFolder scratch;
    const RunFolder folder = {scratch.path()};
    std::filesystem::copy(fixture.path(), folder.dir,
                          std::filesystem::copy_options::recursive);
    const v1::RunStatus before = Must(ReadRunStatus(folder));
    Must(Must(RunDatabase::Read(folder))->Check());
    EXPECT_EQ(Must(Must(ReadDatabase(folder)).Integer("PRAGMA user_version")),
              1);

    Must(Learner::Start(ToResume(before.game(), folder.dir), {}));
    for (const bool is_log : {true, false}) {
      Sqlite stored = Must(is_log ? ReadDatabaseLog(folder)
                                  : Sqlite::FromFile(folder.database()));
      EXPECT_EQ(Must(stored.Integer("PRAGMA user_version")), 3);
      Must(CheckSchema(stored));
    }
    const v1::RunStatus after = Must(ReadRunStatus(folder));
    EXPECT_EQ(after.run_id(), before.run_id());
    EXPECT_EQ(after.rating_games(), before.rating_games());
    EXPECT_EQ(after.history(0).SerializeAsString(),
              before.history(0).SerializeAsString());
  }
}

TEST_F(RunFolderVersion1, DoesNotGetATableBackThatItHasLost) {
  Sqlite database = Must(ReadDatabase({scratch_.path()}));
  Must(database.Run("DROP TABLE settings"));
  Must(MigrateSchema(database));
  EXPECT_TRUE(absl::IsDataLoss(CheckSchema(database)));
}

// Made in the same way, and then given rating games by a learner and an
// evaluator with --anchor broken=gtp:false.
TEST(RunFolderVersion2, Resumes) {
  const ScratchFolder scratch;
  std::filesystem::copy("tests/learner/fixtures/run-v2", scratch.path(),
                        std::filesystem::copy_options::recursive);
  const v1::RunStatus status =
      Must(Learner::Start(ToResume("go3", scratch.path()), {}))->Describe();
  EXPECT_EQ(status.games(), 42);
  EXPECT_EQ(status.steps(), 62);
  EXPECT_EQ(status.promotions(), 1);
  EXPECT_EQ(status.rating_games(), 4);
}

TEST(RunFolderWithBouts, KeepsItsRatingGames) {
  const ScratchFolder scratch;
  std::filesystem::copy("tests/learner/fixtures/rated-v1", scratch.path(),
                        std::filesystem::copy_options::recursive);
  const LearnerOptions options = ToResume("go3", scratch.path());
  for (const v1::RunStatus& status :
       {Must(ReadRunStatus({scratch.path()})),
        Must(Learner::Start(options, {}))->Describe()}) {
    EXPECT_EQ(status.rating_games(), 88);
    EXPECT_NEAR(status.curve(1).elo(), 377, 30);
    EXPECT_EQ(status.anchors(0).standing().rating_games(), 64);
    EXPECT_THAT(status.anchors(1).failure(),
                testing::HasSubstr("will not start"));
  }
}

// Made from its checkpoint/source.txtpb with --minutes 10, and killed when only
// the database's log knew of its first candidate.
TEST(RunFolderWithADatabaseLog, KeepsItsLastChangesAndItsTimeLimit) {
  const ScratchFolder scratch;
  std::filesystem::copy("tests/learner/fixtures/killed-v1", scratch.path(),
                        std::filesystem::copy_options::recursive);
  LearnerOptions options = ToResume("go3", scratch.path());
  options.limits.seconds = 600;
  std::vector<std::string> notices;
  options.notify = [&notices](std::string_view line) {
    notices.emplace_back(line);
  };
  for (const v1::RunStatus& status :
       {Must(ReadRunStatus({scratch.path()})),
        Must(Learner::Start(options, {}))->Describe()}) {
    ASSERT_EQ(status.candidates(), 1);
    EXPECT_EQ(status.history(0).match_games(), 8);
    EXPECT_EQ(status.rating_games(), 16);
  }
  EXPECT_THAT(notices, testing::Contains(
                           testing::HasSubstr("of the 10 minutes are left")));
}

// Made like run-v1, with 6 games. Each stored move must still be legal, bit
// for bit, for its positions to reach the window.
TEST(RunFoldersOfOtherGames, ResumeWithAllTheirPositions) {
  for (const auto& [game, positions] :
       {std::pair("backgammon", 415), {"polish", 331}}) {
    const ScratchFolder scratch;
    std::filesystem::copy(std::string("tests/learner/fixtures/") + game + "-v1",
                          scratch.path(),
                          std::filesystem::copy_options::recursive);
    const LearnerOptions options = ToResume(game, scratch.path());
    const v1::RunStatus status = Must(Learner::Start(options, {}))->Describe();
    EXPECT_EQ(status.window_positions(), positions) << game;
    EXPECT_EQ(status.history(0).has_points_per_game(),
              status.game() == "backgammon");
  }
}

TEST(RunFolderVersion3, ResumesWithItsLineageAndItsFlops) {
  const ScratchFolder scratch;
  std::filesystem::copy("tests/learner/fixtures/run-v3", scratch.path(),
                        std::filesystem::copy_options::recursive);
  const v1::RunStatus status =
      Must(Learner::Start(ToResume("go3", scratch.path()), {}))->Describe();
  EXPECT_EQ(status.lineage().parents(0).path(), "../run-v2");
  EXPECT_EQ(status.lineage().starts(0).seed(), 2);
  EXPECT_EQ(status.lineage().starts(0).games(), 42);
  EXPECT_GT(status.self_play_flops(), 0);
  EXPECT_GT(status.history(0).flops(), 0);
}

}  // namespace
}  // namespace spar::learner
