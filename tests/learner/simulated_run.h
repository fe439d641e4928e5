#ifndef SPAR_TESTS_LEARNER_SIMULATED_RUN_H_
#define SPAR_TESTS_LEARNER_SIMULATED_RUN_H_

#include <functional>
#include <utility>
#include <vector>

#include "base/random.h"
#include "learner/gating/gate_rule.h"
#include "learner/ratings/bout_plan.h"

namespace spar::learner {

// A run whose networks have known strengths. The gate's rule, the choice of
// bouts and the fit are the real ones, and only the games are drawn by lot.
class SimulatedRun {
 public:
  struct World {
    std::function<double(int64_t number)> elo;
    double draws = 0;         // Their share between equals.
    double points_noise = 0;  // If not 0, of a pair's points less luck.
  };
  static constexpr double kAnchorElo = 300;

  SimulatedRun(World world, uint64_t seed)
      : world_(std::move(world)), random_(seed) {}

  // Rating games get two pairs for the gate's three, as in configs/go9.txtpb.
  void AddCandidate() {
    Candidate candidate = {.number = std::ssize(candidates_),
                           .stored_at = {},
                           .opponent = BestNumber(candidates_)};
    while (candidate.verdict == v1::VERDICT_UNSPECIFIED) PlayRound(candidate);
    candidates_.push_back(candidate);
    for (allowance_ += rating::Total(candidate.pairs) * 2.0 / 3;
         allowance_ > 0;) {
      const auto plan =
          PlanBout(ratings(), {.max_pairs = 1000, .anchors = {"random"}});
      if (!plan) break;
      PlayBout(*plan);
    }
  }

  RunRatings ratings() const { return {candidates_, results_}; }

  // What the gate's matches add up to along the chain of promotions.
  double ChainedElo() const {
    double elo = 0;
    for (const Candidate& candidate : candidates_)
      elo += candidate.promoted() ? candidate.estimate().elo : 0;
    return elo;
  }

 private:
  int Game(double gap) {
    const double score = rating::ScoreOfElo(gap);
    const double draw = world_.draws * 4 * score * (1 - score);
    const double lot = random_.Uniform();
    if (lot < score - (draw / 2)) return 1;
    return lot < score + (draw / 2) ? 0 : -1;
  }

  double Points(double gap) {
    if (world_.points_noise == 0) return (Game(gap) + Game(gap)) / 2.0;
    return (2 * rating::ScoreOfElo(gap)) - 1 +
           (world_.points_noise * random_.Normal());
  }

  void PlayRound(Candidate& candidate) {
    const double gap =
        world_.elo(candidate.number) - world_.elo(candidate.opponent);
    for (int pair = 0; pair < 8; ++pair) {
      ++candidate.pairs[2 + Game(gap) + Game(gap)];
      if (world_.points_noise > 0) candidate.points.Add(Points(gap));
    }
    candidate.verdict = DueVerdict({}, CandidateKind::kMidRun, candidate);
  }

  void PlayBout(const BoutPlan& plan) {
    const auto& [network, older, anchor] = plan.matchup;
    const double gap =
        world_.elo(network) - (anchor.empty() ? world_.elo(older) : kAnchorElo);
    BoutResult bout = {.matchup = plan.matchup, .seconds = 1.0 * plan.pairs};
    for (int pair = 0; pair < plan.pairs; ++pair) bout.points.Add(Points(gap));
    results_.Add(bout);
    allowance_ -= plan.pairs;
  }

  World world_;
  Random random_;
  std::vector<Candidate> candidates_ = {Candidate()};
  BoutResults results_;
  double allowance_ = 0;
};

}  // namespace spar::learner

#endif  // SPAR_TESTS_LEARNER_SIMULATED_RUN_H_
