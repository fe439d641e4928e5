#include "configs/role_costs.h"

#include <string>
#include <vector>

#include "configs/run_config.h"
#include "games/registry.h"
#include "gtest/gtest.h"
#include "rapidcheck.h"
#include "tests/support/status.h"

namespace spar::configs {
namespace {

RolePlan PlanFor(const std::string& name, const Processes& processes,
                 const std::vector<std::string>& settings = {}) {
  const v1::Config config = Must(NewRunConfig(name, settings));
  return PlanRoles(config, Must(MakeGame(config.game()))->encoding(), processes,
                   UsualEvaluators(processes.count));
}

// By measurement, a core of training serves about one of self-play.
TEST(RolePlan, NineLineGoOnCpusTakesAsManyTrainersAsActors) {
  const RolePlan plan = PlanFor("go9", {.count = 17, .threads = 4});
  EXPECT_EQ(plan.trainers + 1, 8);
  EXPECT_EQ(plan.actors, 8);
  EXPECT_EQ(plan.simulations, 16);
}

TEST(RolePlan, DearerSearchesOrLessReuseTakeMoreActors) {
  const Processes processes = {.count = 17, .threads = 4};
  EXPECT_EQ(PlanFor("go9", processes, {"self_play.simulations=64"}).actors, 13);
  EXPECT_EQ(PlanFor("go9", processes, {"training.reuse=1"}).actors, 13);
}

TEST(RolePlan, BeyondTheLargestBatchMoreProcessesSearchDeeper) {
  const RolePlan plan = PlanFor("go9-gpu", {.count = 512, .on_gpu = true});
  EXPECT_EQ(plan.trainers + 1, 8192 / 512);
  EXPECT_GT(plan.simulations, 64);
}

TEST(MostSimulations, AreBoundedByTheTreesMemoryButNeverUnderTheConfigs) {
  v1::SelfPlayConfig play;
  const Encoding board = {.height = 16, .width = 16};
  EXPECT_EQ(MostSimulations(play, board), 32 * 16);
  play.set_parallel_games(1024);  // 4 MiB for each simulation.
  EXPECT_EQ(MostSimulations(play, board), 64);
  play.set_simulations(800);
  EXPECT_EQ(MostSimulations(play, board), 800);
}

TEST(RolePlan, EveryProcessHasOneRoleAndSomeProcessPlays) {
  EXPECT_TRUE(rc::check([](bool on_gpu) {
    const Processes processes = {*rc::gen::inRange(1, 300),
                                 *rc::gen::inRange(1, 64), on_gpu};
    const RolePlan plan =
        PlanFor(*rc::gen::element<std::string>("go19", "english", "backgammon"),
                processes);
    RC_ASSERT(1 + plan.trainers + plan.actors + plan.evaluators ==
              processes.count);
    RC_ASSERT(plan.trainers >= 0);
    RC_ASSERT((plan.actors > 0) == (processes.count > 1));
  }));
}

}  // namespace
}  // namespace spar::configs
