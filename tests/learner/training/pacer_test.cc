#include "learner/training/pacer.h"

#include <rapidcheck.h>

#include <vector>

#include "gmock/gmock.h"
#include "learner/training/schedule.h"

namespace spar::learner {
namespace {

// A game has 10 positions and costs 100 flops. It earns one step, of 50.
class PacedRun {
 public:
  explicit PacedRun(const RunLimits& limits) : pacer_(config_, limits) {
    config_.mutable_training()->set_batch_size(20);
    config_.mutable_training()->set_reuse(2);
    config_.mutable_window()->set_min_positions(10);
    config_.mutable_window()->set_base_positions(100);
  }

  void Play(int games) {
    now.totals.games += games;
    now.totals.trainable_positions += 10 * games;
    now.totals.flops += 100 * games;
  }

  Pacer::Pace Pace() {
    now.may_step = SpentAfterStep(config_, now.progress.spent_positions(),
                                  now.totals.trainable_positions)
                       .has_value();
    return pacer_.Update(now);
  }

  // Returns whether the run goes on.
  bool Train(int steps) {
    for (int i = 0; i < steps && Pace().budget_used < 1 && now.may_step; ++i) {
      now.progress.set_spent_positions(now.progress.spent_positions() + 10);
      now.progress.set_steps(now.progress.steps() + 1);
      now.progress.set_flops(now.progress.flops() + 50);
    }
    return Pace().budget_used < 1;
  }

  Pacer::Situation now = {.flops_per_batch = 50};

 private:
  v1::Config config_;
  Pacer pacer_;
};

TEST(Pacer, TheBudgetIsThatOfTheNearestLimitLessWhatIsKeptBack) {
  PacedRun run({.seconds = 100, .games = 10});
  run.now.seconds = 45;
  run.now.seconds_kept_back = 10;
  EXPECT_EQ(run.Pace().budget_used, 0.5);
  run.Play(9);
  run.Train(9);
  EXPECT_EQ(run.Pace().budget_used, 0.9);

  PacedRun endless({});
  endless.now.seconds = 1e6;
  EXPECT_EQ(endless.Pace().budget_used, 0);
}

TEST(Pacer, ABurstOfGamesCountsOnlyAsItIsTrainedOn) {
  PacedRun run({.games = 1000});
  run.Play(1500);
  EXPECT_EQ(run.Pace().budget_used, 0);
  EXPECT_TRUE(run.Pace().actors_rest);
  EXPECT_FALSE(run.Pace().forgo);
  EXPECT_FALSE(run.Train(5000));
  EXPECT_NEAR(run.now.progress.steps(), 1000, 1);
}

TEST(Pacer, ALearnerThatStaysBehindForgoesSamplesUnlessItsLimitIsInFlops) {
  for (const auto& [limits, at_once, later] :
       {std::tuple(RunLimits{}, true, true),
        {{.games = 5000}, false, true},
        {{.flops = 1e9}, false, false}}) {
    PacedRun run(limits);
    run.Play(1000);
    EXPECT_EQ(run.Pace().forgo, at_once);
    run.now.seconds = Pacer::kPatienceSeconds + 1;
    EXPECT_EQ(run.Pace().forgo, later);
    EXPECT_EQ(run.Pace().actors_rest, !later);
  }
}

TEST(Pacer, ALimitInFlopsGivesTheSameStepsWhateverTheSpeeds) {
  EXPECT_TRUE(rc::check([] {
    const int games_a_turn = *rc::gen::inRange(1, 40);
    const int steps_a_turn = *rc::gen::inRange(1, 40);
    PacedRun run({.flops = 150'000});
    int turns = 0;
    do {
      RC_ASSERT(++turns < 10'000);
      if (!run.Pace().actors_rest) run.Play(games_a_turn);
    } while (run.Train(steps_a_turn));
    RC_ASSERT(std::abs(run.now.progress.steps() - 1000) <= 1);
    RC_ASSERT(run.now.totals.games <= 1000 + games_a_turn);
  }));
}

TEST(Pacer, MilestonesComeAtHalvingsOfALimitInFlops) {
  PacedRun run({.flops = 150 * 160});
  std::vector<int> milestones;
  for (int games = 0; games < 160; ++games) {
    if (run.Pace().milestone) milestones.push_back(games);
    run.now.totals.flops += 150;
  }
  EXPECT_THAT(milestones, testing::ElementsAre(11, 21, 41, 81));
}

}  // namespace
}  // namespace spar::learner
