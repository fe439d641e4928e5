#include "learner/training/balance_meter.h"

#include <algorithm>

#include "gtest/gtest.h"

namespace spar::learner {
namespace {

// Training takes 4,000 samples a second, which is enough for 1,000 positions.
class MeteredRun : public testing::Test {
 protected:
  MeteredRun() { config_.mutable_training()->set_reuse(4); }

  // `positions` are those a second at the config's 16 simulations.
  v1::Balance RunFor(int seconds, double positions, BalanceMeter& meter) {
    for (int tick = 0; tick < 10 * seconds; ++tick) {
      const double played = positions / 10 * 17 / (meter.simulations() + 1);
      trainable_ += played;
      allowance_ = std::min(allowance_ + (4 * played), 4000.0);
      now_.training_idle = allowance_ < 400;
      if (!now_.training_idle) {
        allowance_ -= 400;
        now_.samples += 400;
      }
      now_.seconds += 0.1;
      now_.trainable_positions = static_cast<int64_t>(trainable_);
      now_.games = now_.trainable_positions / 20;
      meter.Update(now_);
    }
    return meter.balance();
  }

  v1::Config config_;
  const Encoding board_ = {.height = 3, .width = 3, .policy_planes = 1};
  BalanceMeter::Reading now_;
  double trainable_ = 0;
  double allowance_ = 0;
};

TEST_F(MeteredRun, TrainingThatWaitsForGamesIsIdleForThatShare) {
  BalanceMeter meter(config_, board_, /*may_deepen=*/true);
  const v1::Balance balance = RunFor(100, 250, meter);
  EXPECT_NEAR(balance.training_idle(), 0.75, 0.02);
  EXPECT_NEAR(balance.supply(), 0.25, 0.02);
  EXPECT_NEAR(balance.reuse(), 4, 0.3);
  EXPECT_EQ(balance.simulations(), 16);
}

TEST_F(MeteredRun, ASmallSurplusGoesIntoGames) {
  BalanceMeter meter(config_, board_, /*may_deepen=*/true);
  const v1::Balance balance = RunFor(100, 2000, meter);
  EXPECT_NEAR(balance.supply(), 2, 0.05);
  EXPECT_NEAR(balance.reuse(), 2, 0.05);
  EXPECT_EQ(balance.simulations(), 16);
}

TEST_F(MeteredRun, ALargeOneGoesIntoSearchForAsLongAsItLasts) {
  BalanceMeter meter(config_, board_, /*may_deepen=*/true);
  const v1::Balance balance = RunFor(60, 30'000, meter);
  EXPECT_NEAR(balance.supply(), 30, 1);
  EXPECT_NEAR(balance.reuse(), 4.0 / 3, 0.05);
  EXPECT_NEAR(balance.simulations(), 169, 3);
  EXPECT_EQ(RunFor(200, 1000, meter).simulations(), 16);
}

TEST_F(MeteredRun, SearchesDeepenNoFurtherThanTheyMay) {
  config_.mutable_self_play()->set_max_deepening(2);
  BalanceMeter capped(config_, board_, /*may_deepen=*/true);
  EXPECT_EQ(RunFor(60, 30'000, capped).simulations(), 32);
  BalanceMeter fixed(config_, board_, /*may_deepen=*/false);
  EXPECT_EQ(RunFor(60, 30'000, fixed).simulations(), 16);
}

TEST_F(MeteredRun, APauseIsNoSignOfSlowTraining) {
  BalanceMeter meter(config_, board_, /*may_deepen=*/true);
  now_.paused = true;
  EXPECT_EQ(RunFor(60, 30'000, meter).simulations(), 16);
}

}  // namespace
}  // namespace spar::learner
