#include "learner/standings.h"

#include <algorithm>

#include "rating/elo.h"
#include "rating/joint_fit.h"

namespace spar {
namespace {

constexpr size_t kHistoryLength = 100;

bool IsPromoted(const Candidate& candidate) {
  return candidate.verdict == v1::VERDICT_PROMOTED;
}

// Points less luck say far more than the count of wins.
double ScoreOf(const Candidate& candidate) {
  if (candidate.points.pairs == 0) return EstimateElo(candidate.pairs).score;
  return std::clamp(ScoreOfPoints(candidate.points.mean()), 0.0, 1.0);
}

v1::CandidateStatus Describe(const Candidate& candidate) {
  v1::CandidateStatus status;
  status.set_number(candidate.number);
  status.set_seconds(candidate.stored_at.seconds);
  status.set_games(candidate.stored_at.games);
  status.set_steps(candidate.stored_at.steps);
  status.set_verdict(candidate.verdict);
  status.set_match_games(2 * Total(candidate.pairs));
  status.set_match_score(EstimateElo(candidate.pairs).score);
  status.set_elo(candidate.elo);
  if (candidate.points.pairs > 0) {
    status.set_points_per_game(candidate.points.mean());
    status.set_points_error95(candidate.points.error95());
  }
  return status;
}

}  // namespace

int64_t BestNumber(std::span<const Candidate> candidates) {
  const auto best =
      std::find_if(candidates.rbegin(), candidates.rend(), IsPromoted);
  return best == candidates.rend() ? 0 : best->number;
}

std::vector<double> Ratings(std::span<const Candidate> candidates) {
  std::vector<Encounter> encounters;
  for (const Candidate& candidate : candidates) {
    const double games = 2.0 * Total(candidate.pairs);
    if (games == 0) continue;
    encounters.push_back({.player = static_cast<int>(candidate.number),
                          .opponent = static_cast<int>(candidate.opponent),
                          .games = games,
                          .points = games * ScoreOf(candidate)});
  }
  return FitRatings(candidates.size(), encounters);
}

void DescribeStandings(std::span<const Candidate> candidates,
                       const RunFolder& folder, v1::RunStatus& status) {
  if (candidates.empty()) return;
  const auto gated = candidates.subspan(1);
  status.set_candidates(std::ssize(gated));
  status.set_promotions(std::ranges::count_if(gated, IsPromoted));
  status.set_best(folder.best().string());
  status.set_elo(candidates[BestNumber(candidates)].elo);
  for (const Candidate& candidate :
       gated.last(std::min(gated.size(), kHistoryLength))) {
    *status.add_history() = Describe(candidate);
  }
}

}  // namespace spar
