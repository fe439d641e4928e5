#include "learner/training/schedule.h"

#include <cmath>

#include "gtest/gtest.h"

namespace spar::learner {
namespace {

class Schedule : public testing::Test {
 protected:
  Schedule() {
    training_.set_learning_rate(1);
    training_.set_warmup_steps(10);
    training_.set_decay_share(0.3);
    training_.set_final_rate(0.1);
    training_.set_slowdown_steps(0);
    training_.set_batch_size(100);
    training_.set_reuse(4);
    window_.set_min_positions(1000);
    window_.set_base_positions(20000);
    window_.set_exponent(0.75);
    window_.set_slope(0.4);
  }

  float Rate(int64_t steps, double budget_used, int64_t stage_start = 0) {
    v1::TrainingProgress progress;
    progress.set_steps(steps);
    progress.set_stage_start(stage_start);
    return LearningRate(training_, progress, budget_used);
  }

  // Steps for as long as that is allowed.
  int StepsAllowed(int64_t trainable) {
    int steps = 0;
    while (const auto after = SpentAfterStep(config_, spent_, trainable)) {
      spent_ = *after;
      ++steps;
    }
    return steps;
  }

  v1::Config config_;
  v1::TrainingConfig& training_ = *config_.mutable_training();
  v1::WindowConfig& window_ = *config_.mutable_window();
  double spent_ = 0;
};

TEST_F(Schedule, TheRateWarmsUpHoldsAndDecays) {
  EXPECT_FLOAT_EQ(Rate(0, 0), 0.1);
  EXPECT_FLOAT_EQ(Rate(9, 0), 1);
  EXPECT_FLOAT_EQ(Rate(500, 0.7), 1);
  EXPECT_FLOAT_EQ(Rate(500, 0.85), 0.55);
  EXPECT_FLOAT_EQ(Rate(500, 1), 0.1);
  EXPECT_FLOAT_EQ(Rate(504, 0, /*stage_start=*/500), 0.5);
}

TEST_F(Schedule, ALongRunSlowsByAPowerLaw) {
  training_.set_slowdown_steps(1000);
  training_.set_slowdown_power(0.5);
  EXPECT_FLOAT_EQ(Rate(3000, 0), 0.5);
}

TEST_F(Schedule, TheRateFollowsTheRootOfTheProcessesOrWithSgdTheirNumber) {
  v1::TrainingProgress progress;
  progress.set_steps(500);
  EXPECT_FLOAT_EQ(LearningRate(training_, progress, 0, 4), 2);
  EXPECT_FLOAT_EQ(LearningRate(training_, progress, 0, 100), 4);
  training_.set_optimizer(v1::TrainingConfig::SGD);
  EXPECT_FLOAT_EQ(LearningRate(training_, progress, 0, 3), 3);
}

TEST_F(Schedule, TrainersAgeARunAndItsAverageByTheirBatches) {
  training_.set_slowdown_steps(1000);
  training_.set_average_steps(50);
  v1::TrainingProgress progress;
  progress.set_steps(1000);
  progress.set_trainers_batches(2000);
  EXPECT_FLOAT_EQ(LearningRate(training_, progress, 0), 0.5);
  EXPECT_FLOAT_EQ(AverageRate(training_, 3000, 5), 0.1);
  EXPECT_FLOAT_EQ(AverageRate(training_, 3000, 64), 1);
}

TEST_F(Schedule, TheAverageIsShortEarlyInARun) {
  training_.set_average_steps(50);
  EXPECT_FLOAT_EQ(AverageRate(training_, 0), 1);
  EXPECT_FLOAT_EQ(AverageRate(training_, 100), 0.1);
  EXPECT_FLOAT_EQ(AverageRate(training_, 100000), 0.02);
}

TEST_F(Schedule, TheAverageCanLengthenWithTheRun) {
  training_.set_average_steps(50);
  training_.set_average_share(0.01);
  EXPECT_FLOAT_EQ(AverageRate(training_, 1000), 0.02);
  EXPECT_FLOAT_EQ(AverageRate(training_, 100000), 0.001);
}

TEST_F(Schedule, TheWindowGrowsByKataGosFormula) {
  EXPECT_EQ(WindowPositions(window_, 5000), 20000);
  EXPECT_EQ(WindowPositions(window_, 20010), 20004);
  // 16 ^ 0.75 is 8.
  EXPECT_EQ(WindowPositions(window_, 320000), 94667);
}

TEST_F(Schedule, TrainingWaitsForEnoughPositionsAndAtTheReuseLimit) {
  EXPECT_EQ(StepsAllowed(999), 0);
  EXPECT_EQ(StepsAllowed(1000), 40);
  EXPECT_EQ(StepsAllowed(1024), 0);
  EXPECT_EQ(StepsAllowed(1025), 1);
}

TEST_F(Schedule, ALearnerFarBehindOwesOnlyAQuarterOfTheWindow) {
  spent_ = SpentAfterForgoing(config_, 0, 320000);
  EXPECT_NEAR(StepsAllowed(320000), 0.25 * 94667 * 4 / 100, 2);
}

TEST_F(Schedule, TheClosingMatchGetsASmallShareOfARunThatIsLongEnough) {
  EXPECT_EQ(ClosingMatchSeconds(config_, 30), 0);
  EXPECT_NEAR(ClosingMatchSeconds(config_, 200), 4, 1e-5);
  EXPECT_EQ(ClosingMatchSeconds(config_, HUGE_VAL), 120);
  config_.mutable_rating()->set_max_pairs(0);
  EXPECT_EQ(ClosingMatchSeconds(config_, 200), 0);
}

TEST_F(Schedule, TheFinalMatchGetsTimeForARoundWithinItsBounds) {
  v1::GateConfig gate;
  gate.set_final_share(0.1);
  gate.set_final_seconds(120);
  EXPECT_EQ(FinalGateSeconds(gate, {.seconds = 4}, 0), 1);
  EXPECT_EQ(FinalGateSeconds(gate, {.seconds = 20}, 0), 3);
  EXPECT_EQ(FinalGateSeconds(gate, {.seconds = 100}, 10), 15);
  EXPECT_EQ(FinalGateSeconds(gate, {.seconds = 1e6}, 0), 120);
}

TEST_F(Schedule, AStageBeginsAtItsNumberOfGames) {
  for (const int from : {0, 10, 20})
    config_.add_networks()->set_from_games(from);
  EXPECT_EQ(StageAt(config_, {}, {.games = 9}), 0);
  EXPECT_EQ(StageAt(config_, {}, {.games = 10}), 1);
  EXPECT_EQ(StageAt(config_, {}, {.games = 99}), 2);
}

TEST_F(Schedule, AStageWithoutGamesWaitsForPositionsInProportionToItsWeights) {
  const Encoding mlp = {.globals = 9, .outcomes = 2};
  for (const int units : {16, 32, 64}) {
    v1::NetworkStage& stage = *config_.add_networks();
    stage.set_blocks(1);
    stage.set_channels(units);
  }
  training_.set_positions_per_weight(10);
  const auto stage_at = [&](int64_t positions) {
    return StageAt(config_, mlp, {.trainable_positions = positions});
  };
  // Each unit has 9 inputs, a bias and 2 outputs, which have a bias each.
  EXPECT_EQ(stage_at(3859), 0);
  EXPECT_EQ(stage_at(3860), 1);
  EXPECT_EQ(stage_at(7700), 2);
  config_.mutable_networks(1)->set_from_games(1);
  EXPECT_EQ(stage_at(7700), 0);
}

TEST_F(Schedule, OnlyAStageThatNamesItsGamesBeginsInTheSecondHalf) {
  for (const int from : {0, 0, 10})
    config_.add_networks()->set_from_games(from);
  EXPECT_FALSE(IsTooLateFor(config_, 1, 0.49));
  EXPECT_TRUE(IsTooLateFor(config_, 1, 0.51));
  EXPECT_FALSE(IsTooLateFor(config_, 0, 0.51));
  EXPECT_FALSE(IsTooLateFor(config_, 2, 0.51));
}

TEST_F(Schedule, LambdaFallsFromOneByHalves) {
  v1::TrainingConfig training;
  training.set_value_lambda(0.2);
  EXPECT_FLOAT_EQ(ValueLambda(training, 0), 0.2);
  training.set_lambda_half_life(100);
  EXPECT_FLOAT_EQ(ValueLambda(training, 0), 1);
  EXPECT_FLOAT_EQ(ValueLambda(training, 200), 0.4);
}

TEST_F(Schedule, TrainingIsFarBehindWithHalfOfItsBacklogUnspent) {
  v1::Config config;
  config.mutable_training()->set_batch_size(100);
  config.mutable_training()->set_reuse(1);
  config.mutable_window()->set_min_positions(2000);
  config.mutable_window()->set_base_positions(4000);
  EXPECT_FALSE(IsFarBehind(config, 3000, 4000));
  EXPECT_TRUE(IsFarBehind(config, 2900, 4000));
}

}  // namespace
}  // namespace spar::learner
