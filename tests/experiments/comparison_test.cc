#include "experiments/comparison.h"

#include <cmath>
#include <map>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "experiments/plot.h"
#include "gmock/gmock.h"
#include "rating/elo.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::experiments {
namespace {

using testing::HasSubstr;

// Runs of known strength, which gain 100 Elo with each doubling of compute.
class MadeUpRuns {
 public:
  explicit MadeUpRuns(uint64_t seed) : random_(seed) {}

  void AddGroup(const std::string& name, double lead, int seeds,
                double seed_spread, double last_compute = 8) {
    RunGroup& group = runs_.groups.emplace_back();
    group.name = name;
    for (int seed = 0; seed < seeds; ++seed) {
      const double luck = seed_spread * random_.Normal();
      ComparedRun& run = group.runs.emplace_back();
      for (const double share : {0.25, 0.5, 1.0}) {
        const std::string id = absl::StrCat(100 + elos_.size());
        run.networks.push_back({id, "", share * last_compute});
        elos_[id] = lead + luck + (100 * std::log2(share * last_compute));
      }
    }
  }

  Comparison PlayRoundRobin(int pairs) {
    ResultLog results = Must(ResultLog::Open(folder_ / "results", 1));
    for (const auto& [one, elo] : elos_) {
      for (const auto& [other, other_elo] : elos_) {
        if (other <= one) continue;
        std::vector<PairOutcome> outcomes(pairs);
        const double score = rating::ScoreOfElo(elo - other_elo);
        for (PairOutcome& pair : outcomes) {
          for (int game = 0; game < 2; ++game)
            pair.points += random_.Uniform() < score ? 0.5 : -0.5;
        }
        Must(results.Add(one, other, outcomes));
      }
    }
    return Compare(runs_, {}, results);
  }

 private:
  ScratchFolder folder_;
  Random random_;
  RunGroups runs_;
  std::map<std::string, double> elos_;
};

TEST(Comparison, FindsGapsGainsAndTheFactorOfCompute) {
  MadeUpRuns runs(1);
  runs.AddGroup("plain", 0, 2, 0);
  runs.AddGroup("better", 100, 2, 0);
  runs.AddGroup("longer", -50, 1, 0, /*last_compute=*/16);
  const Comparison comparison = runs.PlayRoundRobin(300);
  EXPECT_EQ(comparison.games, 15 * 14 * 300);
  const std::vector<Curve>& curves = comparison.curves;
  EXPECT_NEAR(curves[0].points.back().elo, 0, 1e-6);
  EXPECT_NEAR(curves[0].points.back().gain->elo, 100, 15);
  EXPECT_NEAR(curves[1].points.back().gap->elo, 100, 15);
  EXPECT_NEAR(curves[1].compute_factor.value(), 2, 0.2);
  EXPECT_EQ(curves[2].points.back().compute, 16);
  EXPECT_FALSE(curves[2].points.back().gap.has_value());
  EXPECT_NEAR(curves[2].compute_factor.value(), 1 / std::sqrt(2), 0.1);
}

TEST(Comparison, RunsThatEndApartAreComparedAtEqualCompute) {
  MadeUpRuns runs(1);
  runs.AddGroup("short", 0, 1, 0, 8);
  runs.AddGroup("long", 0, 1, 0, 11);
  const Curve longer = runs.PlayRoundRobin(2000).curves[1];
  EXPECT_NEAR(longer.points.back().elo, 46, 12);
  EXPECT_EQ(longer.points.end()[-2].compute, 8);
  EXPECT_NEAR(longer.points.end()[-2].gap->elo, 0, 12);
}

TEST(Comparison, CopiesOfASettingAreLevelThoughSeedsDifferMoreThanGamesDo) {
  constexpr int kTrials = 60;
  int level = 0;
  double width = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    MadeUpRuns runs(trial);
    runs.AddGroup("one", 0, 3, /*seed_spread=*/80);
    runs.AddGroup("copy", 0, 3, 80);
    const rating::Rating gap =
        runs.PlayRoundRobin(8).curves[1].points.back().gap.value();
    if (std::abs(gap.elo) <= gap.error95) ++level;
    width += gap.error95 / kTrials;
  }
  EXPECT_GE(level, 0.88 * kTrials);
  // Student's 2.78 times the gap's deviation of 65, and a little for the games.
  EXPECT_NEAR(width, 185, 30);
}

TEST(Plot, HasABandForEachGroupAndKeepsNamesAsText) {
  MadeUpRuns runs(1);
  runs.AddGroup("<script>&", 0, 2, 50);
  runs.AddGroup("other", 0, 2, 50);
  const std::string svg = PlotSvg(runs.PlayRoundRobin(20));
  EXPECT_THAT(svg,
              HasSubstr("Elo over &lt;script&gt;&amp;, with 95% intervals"));
  EXPECT_THAT(svg, testing::ContainsRegex("<polygon.*<polygon"));
  for (const char* fault : {"<script", "nan", "inf"})
    EXPECT_THAT(svg, testing::Not(HasSubstr(fault)));
}

}  // namespace
}  // namespace spar::experiments
