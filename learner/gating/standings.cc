#include "learner/gating/standings.h"

#include <algorithm>
#include <string>

#include "rating/elo.h"

namespace spar::learner {
namespace {

constexpr size_t kHistoryLength = 100;

v1::CandidateStatus Describe(const Candidate& candidate) {
  v1::CandidateStatus status;
  status.set_number(candidate.number);
  status.set_seconds(candidate.stored_at.seconds);
  status.set_games(candidate.stored_at.games);
  status.set_steps(candidate.stored_at.steps);
  status.set_verdict(candidate.verdict);
  status.set_match_games(2 * rating::Total(candidate.pairs));
  status.set_match_score(rating::EstimateElo(candidate.pairs).score);
  if (candidate.points.pairs > 0) {
    status.set_points_per_game(candidate.points.mean());
    status.set_points_error95(
        candidate.points.error95(rating::Stopping::kBySequentialTest));
  }
  return status;
}

void AddStanding(const RunRatings& ratings, v1::CandidateStatus& status) {
  if (const auto& standing = ratings.StandingOf(status.number())) {
    *status.mutable_standing() = *standing;
    status.set_elo(standing->to_first().elo());
  }
}

void DescribeAnchor(const RunRatings& ratings, const std::string& name,
                    v1::AnchorStatus& anchor) {
  const BoutResults::Account account = ratings.results().AccountOf(name);
  anchor.set_name(name);
  anchor.set_forfeits(account.forfeits);
  anchor.set_failure(account.last_failure);
  if (const auto standing = ratings.StandingOfAnchor(name))
    *anchor.mutable_standing() = *standing;
}

}  // namespace

int64_t BestNumber(std::span<const Candidate> candidates) {
  const auto best = std::ranges::find_if(candidates.rbegin(), candidates.rend(),
                                         &Candidate::promoted);
  return best == candidates.rend() ? 0 : best->number;
}

void DescribeStandings(std::span<const Candidate> candidates,
                       const RunFolder& folder, v1::RunStatus& status) {
  if (candidates.empty()) return;
  const auto gated = candidates.subspan(1);
  status.set_candidates(std::ssize(gated));
  status.set_promotions(std::ranges::count_if(gated, &Candidate::promoted));
  status.set_best(folder.best().string());
  for (const Candidate& candidate :
       gated.last(std::min(gated.size(), kHistoryLength))) {
    *status.add_history() = Describe(candidate);
  }
}

void DescribeRatings(const RunRatings& ratings, const v1::RatingConfig& config,
                     v1::RunStatus& status) {
  const int best = ratings.rated_best();
  status.set_rated_network(best);
  *status.mutable_standing() = *ratings.StandingOf(best);
  status.set_elo(status.standing().to_first().elo());
  for (v1::CandidateStatus& candidate : *status.mutable_history())
    AddStanding(ratings, candidate);
  for (const Candidate& candidate : ratings.candidates()) {
    if ((IsLandmark(candidate.number) || candidate.number == best) &&
        ratings.StandingOf(candidate.number))
      AddStanding(ratings, *status.add_curve() = Describe(candidate));
  }
  int64_t games = 2 * ratings.results().AccountOf("").pairs;
  for (const std::string& name : config.anchors()) {
    DescribeAnchor(ratings, name, *status.add_anchors());
    games += 2 * ratings.results().AccountOf(name).pairs;
  }
  status.set_rating_games(games);
}

}  // namespace spar::learner
