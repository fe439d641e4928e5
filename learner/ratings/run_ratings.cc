#include "learner/ratings/run_ratings.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "rating/elo.h"
#include "rating/joint_ratings.h"

namespace spar::learner {
namespace {

// A rated network's games against one anchor.
struct AnchorGames {
  v1::Standing network;
  rating::PointSums points;  // The network's.
};

// The variance of the score of one pair between equals. Results are taken to
// hold that much luck beyond what they show, as a sweep shows none.
constexpr double kUnseenVariance = 0.125;

double ExpectedScore(const AnchorGames& games, double anchor_elo) {
  return rating::ScoreOfElo(games.network.to_first().elo() - anchor_elo);
}

// In proportion to what the games say about the anchor's rating.
double WeightOf(const AnchorGames& games, double anchor_elo) {
  const double expected = ExpectedScore(games, anchor_elo);
  return games.points.pairs * expected * (1 - expected);
}

// One drawn game is shared among the opponents, as in FitWithoutBias.
double FitAnchor(std::span<const AnchorGames> all) {
  double low = all.front().network.to_first().elo();
  double high = low;
  for (const AnchorGames& games : all) {
    low = std::min(low, games.network.to_first().elo() - rating::kEloLimit);
    high = std::max(high, games.network.to_first().elo() + rating::kEloLimit);
  }
  while (high - low > 1e-3) {
    const double elo = (low + high) / 2;
    double surprise = 0;
    double surprise_of_draw = 0;
    double weight = 0;
    for (const AnchorGames& games : all) {
      const double expected = ExpectedScore(games, elo);
      const double score =
          std::clamp(rating::ScoreOfPoints(games.points.mean()), 0.0, 1.0);
      surprise += 2.0 * games.points.pairs * (score - expected);
      surprise_of_draw += WeightOf(games, elo) * (0.5 - expected);
      weight += WeightOf(games, elo);
    }
    (surprise + (surprise_of_draw / weight) > 0 ? high : low) = elo;
  }
  return low;
}

// Of the pairs' scores from what was expected, so it includes any misfit.
double SquaredResiduals(const AnchorGames& games, double anchor_elo) {
  const double expected = (2 * ExpectedScore(games, anchor_elo)) - 1;
  const auto& [pairs, sum, squares] = games.points;
  return (squares - (2 * expected * sum) + (pairs * expected * expected)) / 4;
}

// The anchor's gap to one origin, from the networks' gaps to it.
v1::EloGap AnchorGap(std::span<const AnchorGames> all, double elo,
                     const v1::EloGap& (v1::Standing::*to_origin)() const) {
  double weight = 0;
  double variance = kUnseenVariance;
  double networks_error = 0;
  bool won = false;
  bool lost = false;
  for (const AnchorGames& games : all) {
    const v1::EloGap& gap = (games.network.*to_origin)();
    weight += WeightOf(games, elo);
    variance += SquaredResiduals(games, elo);
    networks_error += WeightOf(games, elo) * gap.error95();
    won |= !gap.swept() && games.points.mean() < 1;
    lost |= !gap.swept() && games.points.mean() > -1;
  }
  const v1::Standing& any = all.front().network;
  const double own_error =
      rating::kZ95 * rating::kEloPerLogit * std::sqrt(variance);
  v1::EloGap gap;
  gap.set_elo((any.*to_origin)().elo() + elo - any.to_first().elo());
  gap.set_error95(std::hypot(own_error, networks_error) / weight);
  gap.set_swept(!won || !lost);
  return gap;
}

// The matches at the gate that lead to a network from a `base` in the fit.
struct GateChain {
  int base = 0;
  double elo = 0;
  // The matches' errors are biased the same way, so they add in full.
  double error95 = 0;
  int sweeps = 0;
};

// A match counts for less the more of its result luck could explain. The
// interval grows by as much, so that it still holds the match's own.
GateChain Extended(GateChain chain, const Candidate& candidate) {
  const rating::EloEstimate match = candidate.estimate();
  const double noise = match.elo_standard_error;
  const double discount =
      std::abs(match.elo) > noise ? noise * noise / match.elo : match.elo;
  chain.elo += match.elo - discount;
  chain.error95 += (rating::WideningFor(rating::Stopping::kBySequentialTest) *
                    rating::kZ95 * noise) +
                   std::abs(discount);
  if (std::abs(candidate.lead().mean()) >= 1) ++chain.sweeps;
  return chain;
}

// `pairs` has each player's rating games, or 0 if they do not lead to number 0.
std::vector<std::optional<GateChain>> GateChains(
    std::span<const Candidate> candidates, std::span<const int64_t> pairs) {
  std::vector<std::optional<GateChain>> chains(pairs.size());
  for (int player = 0; player < std::ssize(pairs); ++player) {
    if (player == 0 || pairs[player] > 0) chains[player] = {.base = player};
  }
  for (const Candidate& candidate : candidates.subspan(1)) {
    const std::optional<GateChain> above = chains[candidate.opponent];
    const int64_t gated = rating::Total(candidate.pairs);
    if (!above || gated == 0 || candidate.verdict == v1::VERDICT_UNSPECIFIED)
      continue;
    // One long match says more than a few games, but a chain of them does not.
    const int64_t own = pairs[candidate.number];
    if (own == 0 || (2 * own < gated && above->base == candidate.opponent))
      chains[candidate.number] = Extended(*above, candidate);
  }
  return chains;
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
class GapsToOrigin {
 public:
  GapsToOrigin(const rating::JointRatings& fit,
               std::span<const rating::HeadToHead> pairings,
               const GateChain& origin)
      : origin_(origin),
        gaps_(fit.RelativeTo(origin.base)),
        bounded_(Bounded(std::ssize(gaps_), pairings, origin.base)) {}

  // `in_line` says that one of the two chains is the start of the other.
  v1::EloGap GapOf(const GateChain& chain, bool in_line) const {
    const rating::Rating fitted = *gaps_[chain.base];
    const int sign = in_line ? -1 : 1;
    v1::EloGap gap;
    gap.set_elo(fitted.elo + chain.elo - origin_.elo);
    gap.set_error95(
        std::hypot(fitted.error95, chain.error95 + (sign * origin_.error95)));
    gap.set_swept(!bounded_[chain.base] ||
                  chain.sweeps + (sign * origin_.sweeps) != 0);
    return gap;
  }

 private:
  GateChain origin_;
  std::vector<std::optional<rating::Rating>> gaps_;
  std::vector<bool> bounded_;
};

std::vector<rating::HeadToHead> PairingsAmong(int networks,
                                              const BoutResults& results) {
  std::vector<rating::HeadToHead> pairings;
  for (const auto& [matchup, points] : results.points) {
    // A damaged database may have lost networks and kept their bouts.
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
  const auto chains = GateChains(candidates_, pairs);
  for (const Candidate& candidate : candidates_) {
    if (candidate.promoted() && chains[candidate.number])
      rated_best_ = candidate.number;
  }

  const GateChain& best = *chains[rated_best_];
  const GapsToOrigin from_first(fit_, pairings_, {});
  const GapsToOrigin from_best(fit_, pairings_, best);
  for (int player = 0; player < networks(); ++player) {
    if (!chains[player]) continue;
    const GateChain& chain = *chains[player];
    const bool in_line =
        chain.base == best.base && candidates_[player].promoted();
    v1::Standing& standing = standings_[player].emplace();
    *standing.mutable_to_first() = from_first.GapOf(chain, /*in_line=*/false);
    *standing.mutable_to_best() = from_best.GapOf(chain, in_line);
    standing.set_provisional(chain.base != player);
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
  if (games.empty()) return std::nullopt;
  const double elo = FitAnchor(games);
  v1::Standing standing;
  *standing.mutable_to_first() = AnchorGap(games, elo, &v1::Standing::to_first);
  *standing.mutable_to_best() = AnchorGap(games, elo, &v1::Standing::to_best);
  for (const auto& [network, points] : games)
    standing.set_rating_games(standing.rating_games() + (2 * points.pairs));
  return standing;
}

std::optional<v1::Trend> RunRatings::NetworksOfTrend() const {
  const auto age = [this](int64_t number) {
    return candidates_[number].stored_at.seconds -
           candidates_[0].stored_at.seconds;
  };
  const int64_t best = BestNumber(candidates_);
  // One that is still at the gate may yet be the best.
  const bool open = candidates_.back().verdict == v1::VERDICT_UNSPECIFIED;
  const int64_t last = networks() - (open ? 2 : 1);
  if (last < 2) return std::nullopt;
  const double half = age(last) / 2;
  v1::Trend trend;
  trend.set_network(best);
  trend.set_halfway_network(best);
  if (age(best) <= half) return trend;
  double nearest = half / 2;
  for (int64_t number = 1; number < best; ++number) {
    const double distance = std::abs(age(number) - half);
    if (!IsCurvePoint(number) || distance > nearest) continue;
    nearest = distance;
    trend.set_halfway_network(number);
  }
  if (trend.halfway_network() == best) return std::nullopt;
  return trend;
}

std::optional<v1::Trend> RunRatings::Trend() const {
  std::optional<v1::Trend> trend = NetworksOfTrend();
  if (!trend || trend->network() == trend->halfway_network()) return trend;
  const auto best = static_cast<int>(trend->network());
  const auto halfway = static_cast<int>(trend->halfway_network());
  std::vector<v1::EloGap> gains;
  if (Linked(best, halfway)) {
    gains.push_back(GapsToOrigin(fit_, pairings_, {.base = halfway})
                        .GapOf({.base = best}, /*in_line=*/false));
  }
  if (best == rated_best_ && standings_[halfway]) {
    v1::EloGap& gain = gains.emplace_back(standings_[halfway]->to_best());
    gain.set_elo(-gain.elo());
  }
  if (gains.empty()) return std::nullopt;
  *trend->mutable_gain() = std::ranges::min(gains, {}, &v1::EloGap::error95);
  return trend;
}

bool IsCurvePoint(int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  return bits == 0 || bits >> std::countr_zero(bits) < 8;
}

}  // namespace spar::learner
