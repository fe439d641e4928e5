// fixtures/run-v1 is a run folder as version 1 of each format wrote it, by
//
//   spar train go3 --dir run-v1 --until-games 40 --threads 1 --seed 1
//     --set 'networks=[{blocks: 1 channels: 16 value_hidden: 16}]'
//     --set window.min_positions=50 --set training.batch_size=8
//     --set self_play.simulations=500 --set self_play.parallel_games=1
//     --set gate.max_pairs=4
//
// Every later version must read it as it is.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "learner/audit.h"
#include "learner/learner.h"
#include "learner/run_status.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar {
namespace {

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
  LearnerOptions options;
  options.config = "go3";
  options.dir = scratch_.path();
  options.resources.device = "cpu";
  const v1::RunStatus status = Must(Learner::Start(options, {}))->Describe();
  ExpectTheRun(status);
  EXPECT_EQ(status.window_positions(), 369);
}

TEST(RunFoldersOfVersion1, AreFoundWhole) {
  for (const auto& fixture :
       std::filesystem::directory_iterator("tests/learner/fixtures")) {
    const Audit audit = Must(AuditRun({fixture.path()}, {}));
    EXPECT_THAT(audit.problems, testing::IsEmpty());
    EXPECT_EQ(audit.games, Must(ReadRunStatus({fixture.path()})).games());
  }
}

// Made in the same way, and then given rating games by a learner and an
// evaluator with --anchor broken=gtp:false.
TEST(RunFolderWithBouts, KeepsItsRatingGames) {
  const ScratchFolder scratch;
  std::filesystem::copy("tests/learner/fixtures/rated-v1", scratch.path(),
                        std::filesystem::copy_options::recursive);
  LearnerOptions options;
  options.config = "go3";
  options.dir = scratch.path();
  options.resources.device = "cpu";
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

// Made in the same way, with 6 games. Each stored move must still be legal, bit
// for bit, for its positions to reach the window.
TEST(RunFoldersOfOtherGames, ResumeWithAllTheirPositions) {
  for (const auto& [game, positions] :
       {std::pair("backgammon", 415), {"polish", 331}}) {
    const ScratchFolder scratch;
    std::filesystem::copy(std::string("tests/learner/fixtures/") + game + "-v1",
                          scratch.path(),
                          std::filesystem::copy_options::recursive);
    LearnerOptions options;
    options.config = game;
    options.dir = scratch.path();
    options.resources.device = "cpu";
    const v1::RunStatus status = Must(Learner::Start(options, {}))->Describe();
    EXPECT_EQ(status.window_positions(), positions) << game;
    EXPECT_EQ(status.history(0).has_points_per_game(),
              status.game() == "backgammon");
  }
}

}  // namespace
}  // namespace spar
