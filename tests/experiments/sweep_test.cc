#include "experiments/sweep.h"

#include <rapidcheck.h>

#include <set>

#include "gmock/gmock.h"
#include "tests/support/status.h"

namespace spar::experiments {
namespace {

using testing::ElementsAre;

absl::StatusOr<std::vector<learner::LearnerOptions>> SweepOf(
    const std::vector<std::string>& varied, int seeds) {
  learner::LearnerOptions base;
  base.config = "mine/go7.txtpb";
  base.dir = "sweep";
  base.settings = {"z=0"};
  base.limits.flops = 1e12;
  return PlanSweep(base, varied, seeds);
}

TEST(Sweep, HasEachCombinationOnceBeforeItsNextSeed) {
  const auto runs = Must(SweepOf({"a=1,2", "b=3, 4"}, 2));
  ASSERT_EQ(runs.size(), 8);
  EXPECT_THAT(runs[1].settings, ElementsAre("z=0", "a=1", "b=4"));
  EXPECT_EQ(runs[1].dir, "sweep/go7-a=1-b=4-seed1");
  EXPECT_EQ(runs[4].dir, "sweep/go7-a=1-b=3-seed2");
  EXPECT_EQ(runs[4].seed, 2);
}

TEST(Sweep, ACommaInBracketsOrQuotesIsPartOfItsValue) {
  const auto runs = Must(SweepOf({R"(n=[{a: 1}, {a: 2}],"x,]y",3)"}, 1));
  ASSERT_EQ(runs.size(), 3);
  EXPECT_EQ(runs[0].settings.back(), "n=[{a: 1}, {a: 2}]");
  EXPECT_EQ(runs[1].settings.back(), R"(n="x,]y")");
}

TEST(Sweep, ARepeatedValueIsAGroupOfItsOwnWithOtherSeeds) {
  const auto runs = Must(SweepOf({"a=3,3"}, 1));
  EXPECT_EQ(runs[0].group, "");
  EXPECT_EQ(runs[1].group, "copy2");
  EXPECT_NE(runs[1].seed, runs[0].seed);
}

TEST(Sweep, EveryRunHasAFolderOfItsOwnRightInsideTheSweeps) {
  EXPECT_TRUE(rc::check([] {
    const auto value = rc::gen::nonEmpty(rc::gen::container<std::string>(
        rc::gen::elementOf(std::string("a./_:"))));
    std::set<Path> folders;
    for (const auto& run : Must(SweepOf({"k=" + *value + "," + *value}, 2))) {
      RC_ASSERT(run.dir.parent_path() == "sweep");
      RC_ASSERT(folders.insert(run.dir).second);
    }
  }));
}

TEST(Sweep, RefusesWhatIsNoListOfValuesAndTooManyRuns) {
  for (const char* bad : {"a", "=1", "a=", "a=1,,2", "game=go7,go9"})
    EXPECT_FALSE(SweepOf({bad}, 1).ok()) << bad;
  EXPECT_THAT(ErrorOf(SweepOf({"a=1", "a=2"}, 1)), testing::HasSubstr("twice"));
  EXPECT_THAT(ErrorOf(SweepOf({"a=1,2"}, 501)),
              testing::HasSubstr("at most 1000"));
}

}  // namespace
}  // namespace spar::experiments
