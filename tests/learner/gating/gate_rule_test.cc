#include "learner/gating/gate_rule.h"

#include "base/random.h"
#include "gtest/gtest.h"

namespace spar::learner {
namespace {

// Of seeded matches without draws, under the default bounds and cap.
double PromotedShare(v1::GateConfig::Rule rule, CandidateKind kind,
                     double elo) {
  constexpr int kMatches = 400;
  v1::GateConfig gate;
  gate.set_rule(rule);
  Random random(1);
  const auto points = [&] {
    return random.Uniform() < rating::ScoreOfElo(elo) ? 2 : 0;
  };
  double share = 0;
  for (int match = 0; match < kMatches; ++match) {
    Candidate candidate;
    while (rating::Total(candidate.pairs) < gate.max_pairs() &&
           DueVerdict(gate, kind, candidate) == v1::VERDICT_UNSPECIFIED) {
      for (int i = 0; i < 8; ++i) ++candidate.pairs[points() + points()];
    }
    if (ClosingVerdict(gate, kind, candidate) == v1::VERDICT_PROMOTED)
      share += 1.0 / kMatches;
  }
  return share;
}

// The expected shares are those of a normal error of 31 Elo, as in 128 games.

TEST(GateRule, NotWorsePassesHalfOfTheEqualCandidates) {
  constexpr auto kRule = v1::GateConfig::NOT_WORSE;
  EXPECT_NEAR(PromotedShare(kRule, CandidateKind::kMidRun, 0), 0.53, 0.07);
  EXPECT_LT(PromotedShare(kRule, CandidateKind::kMidRun, -80), 0.03);
}

TEST(GateRule, TheFinalWeightsGetTheBenefitOfTheDoubt) {
  constexpr auto kRule = v1::GateConfig::NOT_WORSE;
  EXPECT_NEAR(PromotedShare(kRule, CandidateKind::kFinalWeights, 0), 0.84,
              0.06);
  EXPECT_LT(PromotedShare(kRule, CandidateKind::kFinalWeights, -100), 0.04);
}

TEST(GateRule, BetterSeldomPassesAnEqualCandidateEvenAtTheEnd) {
  constexpr auto kRule = v1::GateConfig::BETTER;
  EXPECT_NEAR(PromotedShare(kRule, CandidateKind::kMidRun, 0), 0.1, 0.05);
  EXPECT_NEAR(PromotedShare(kRule, CandidateKind::kFinalWeights, 0), 0.1, 0.05);
  EXPECT_GT(PromotedShare(kRule, CandidateKind::kMidRun, 100), 0.94);
}

}  // namespace
}  // namespace spar::learner
