#include "learner/ratings/run_ratings.h"

#include <bit>
#include <cmath>
#include <utility>

#include "learner/ratings/anchor_rating.h"

namespace spar::learner {
namespace {

// How a player hangs from one in the fit, by matches at the gate.
struct Tether {
  int base = 0;
  double elo = 0;
  // The matches' errors are biased the same way, so they add in full.
  double error95 = 0;
  int sweeps = 0;
};

// A match counts for less the more of its result luck could explain. The
// interval grows by as much, so that it still holds the match's own.
Tether Extended(Tether tether, const Candidate& candidate) {
  const rating::EloEstimate match = candidate.estimate();
  const double noise = match.elo_standard_error;
  const double discount =
      std::abs(match.elo) > noise ? noise * noise / match.elo : match.elo;
  tether.elo += match.elo - discount;
  tether.error95 += (rating::WideningFor(rating::Stopping::kBySequentialTest) *
                     rating::kZ95 * noise) +
                    std::abs(discount);
  if (std::abs(candidate.lead().mean()) >= 1) ++tether.sweeps;
  return tether;
}

// `pairs` has each player's rating games, or 0 if they do not lead to number 0.
std::vector<std::optional<Tether>> Tethers(
    std::span<const Candidate> candidates, std::span<const int64_t> pairs) {
  std::vector<std::optional<Tether>> tethers(pairs.size());
  for (int player = 0; player < std::ssize(pairs); ++player) {
    if (player == 0 || pairs[player] > 0) tethers[player] = {.base = player};
  }
  for (const Candidate& candidate : candidates.subspan(1)) {
    const std::optional<Tether> above = tethers[candidate.opponent];
    const int64_t gated = rating::Total(candidate.pairs);
    if (!above || gated == 0 || candidate.verdict == v1::VERDICT_UNSPECIFIED)
      continue;
    // One long match says more than a few games, but a chain of them does not.
    const int64_t own = pairs[candidate.number];
    if (own == 0 || (2 * own < gated && above->base == candidate.opponent))
      tethers[candidate.number] = Extended(*above, candidate);
  }
  return tethers;
}

// The players whose gap to `origin` the results limit on both sides: a chain of
// players who each scored against the next leads there, and another leads back.
std::vector<bool> Bounded(int players,
                          std::span<const rating::HeadToHead> pairings,
                          int origin) {
  std::vector<bool> bounded(players, true);
  for (const double sign : {1.0, -1.0}) {
    std::vector<std::vector<int>> next(players);
    for (const auto& [player, opponent, points] : pairings) {
      if (sign * points.mean() > -1) next[player].push_back(opponent);
      if (sign * points.mean() < 1) next[opponent].push_back(player);
    }
    std::vector<bool> reached(players);
    for (std::vector<int> waiting = {origin}; !waiting.empty();) {
      const int player = waiting.back();
      waiting.pop_back();
      if (reached[player]) continue;
      reached[player] = true;
      waiting.insert(waiting.end(), next[player].begin(), next[player].end());
    }
    for (int i = 0; i < players; ++i) bounded[i] = bounded[i] && reached[i];
  }
  return bounded;
}

// Measures gaps to one player.
class Yardstick {
 public:
  Yardstick(const rating::JointRatings& fit,
            std::span<const rating::HeadToHead> pairings, const Tether& origin)
      : origin_(origin),
        gaps_(fit.RelativeTo(origin.base)),
        bounded_(Bounded(std::ssize(gaps_), pairings, origin.base)) {}

  // `in_line` says that one of the two tethers is the start of the other.
  v1::EloGap GapOf(const Tether& tether, bool in_line) const {
    const rating::Rating fitted = *gaps_[tether.base];
    const int sign = in_line ? -1 : 1;
    v1::EloGap gap;
    gap.set_elo(fitted.elo + tether.elo - origin_.elo);
    gap.set_error95(
        std::hypot(fitted.error95, tether.error95 + (sign * origin_.error95)));
    gap.set_swept(!bounded_[tether.base] ||
                  tether.sweeps + (sign * origin_.sweeps) != 0);
    return gap;
  }

 private:
  Tether origin_;
  std::vector<std::optional<rating::Rating>> gaps_;
  std::vector<bool> bounded_;
};

std::vector<rating::HeadToHead> PairingsAmong(int networks,
                                              const BoutResults& results) {
  std::vector<rating::HeadToHead> pairings;
  for (const auto& [matchup, points] : results.points) {
    // `spar status` reads the bouts of a live run after its candidates.
    if (!matchup.anchor.empty() || matchup.network >= networks) continue;
    pairings.push_back({static_cast<int>(matchup.network),
                        static_cast<int>(matchup.older), points});
  }
  return pairings;
}

}  // namespace

RunRatings::RunRatings(std::vector<Candidate> candidates, BoutResults results)
    : candidates_(std::move(candidates)),
      results_(std::move(results)),
      pairings_(PairingsAmong(networks(), results_)),
      fit_(networks(), pairings_),
      standings_(networks()) {
  std::vector<int64_t> pairs(networks());
  for (const auto& [player, opponent, points] : pairings_) {
    if (!Linked(player, 0)) continue;
    pairs[player] += points.pairs;
    pairs[opponent] += points.pairs;
  }
  const auto tethers = Tethers(candidates_, pairs);
  for (const Candidate& candidate : candidates_) {
    if (candidate.promoted() && tethers[candidate.number])
      rated_best_ = candidate.number;
  }

  const Tether& best = *tethers[rated_best_];
  const Yardstick from_first(fit_, pairings_, {});
  const Yardstick from_best(fit_, pairings_, best);
  for (int player = 0; player < networks(); ++player) {
    if (!tethers[player]) continue;
    const Tether& tether = *tethers[player];
    const bool in_line =
        tether.base == best.base && candidates_[player].promoted();
    v1::Standing& standing = standings_[player].emplace();
    *standing.mutable_to_first() = from_first.GapOf(tether, /*in_line=*/false);
    *standing.mutable_to_best() = from_best.GapOf(tether, in_line);
    standing.set_provisional(tether.base != player);
    standing.set_rating_games(2 * pairs[player]);
  }
}

std::optional<v1::Standing> RunRatings::StandingOfAnchor(
    const std::string& name) const {
  std::vector<AnchorGames> games;
  for (const auto& [matchup, points] : results_.points) {
    if (matchup.anchor == name && matchup.network < networks() &&
        standings_[matchup.network])
      games.push_back({*standings_[matchup.network], points});
  }
  return PlaceAnchor(games);
}

bool IsLandmark(int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  return bits == 0 || bits >> std::countr_zero(bits) < 8;
}

}  // namespace spar::learner
