#include "rating/joint_ratings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "rating/elo.h"

namespace spar::rating {
namespace {

// The variance of a pair's score, as a share of that of one decisive game with
// the same mean. It is a ratio of two sums over the pairs.
struct Dispersion {
  double observed = 0;
  double decisive = 0;

  // With `prior` counting for as much as so many pairs between equals.
  double ShrunkTowards(double prior, double pairs) const {
    return (observed + (prior * pairs / 4)) / (decisive + (pairs / 4));
  }
};

Dispersion DispersionOf(const PointSums& points) {
  const auto pairs = static_cast<double>(points.pairs);
  const double score = std::clamp(ScoreOfPoints(points.mean()), 0.0, 1.0);
  const double variance = points.variance() / 4;
  return {(pairs - 1) * variance,
          (pairs - 1) * ((score * (1 - score)) + (variance / pairs))};
}

// Turns each two players' pairs into as many independent, decisive games as
// would give the same error.
std::vector<Encounter> EquivalentGames(std::span<const HeadToHead> pairings) {
  std::map<std::pair<int, int>, PointSums> by_players;
  for (const auto& [player, opponent, points] : pairings) {
    if (points.pairs <= 0 || player == opponent) continue;
    by_players[{std::min(player, opponent), std::max(player, opponent)}] +=
        player < opponent ? points : points.Reversed();
  }
  Dispersion pooled;
  for (const auto& [players, points] : by_players) {
    // A lead beyond the scale of Elo says nothing of the others.
    if (std::abs(points.mean()) - points.error95() > 1) continue;
    const Dispersion own = DispersionOf(points);
    pooled.observed += own.observed;
    pooled.decisive += own.decisive;
  }
  const double usual = pooled.ShrunkTowards(0.5, 2);

  std::vector<Encounter> encounters;
  for (const auto& [players, points] : by_players) {
    const double games = static_cast<double>(points.pairs) /
                         DispersionOf(points).ShrunkTowards(usual, 20);
    encounters.push_back({players.first, players.second, games,
                          games * ScoreOfPoints(points.mean())});
  }
  return encounters;
}

// No interval need be wider than if the results had set no limit to any link.
Rating RatingOfLogits(const JointFit& fit, double gap, double variance) {
  const double error =
      kEloPerLogit * kZ95 * std::sqrt(fit.misfit * std::max(variance, 0.0));
  const auto links = static_cast<double>(fit.logits.size() - 1);
  return {.elo = kEloPerLogit * gap,
          .error95 = std::min(error, kEloLimit * links)};
}

}  // namespace

JointRatings::JointRatings(int players, std::span<const HeadToHead> pairings)
    : fit_(FitWithoutBias(players, EquivalentGames(pairings))) {}

bool JointRatings::Linked(int player, int other) const {
  return fit_.information.GroupOf(player) == fit_.information.GroupOf(other);
}

std::optional<Rating> JointRatings::Gap(int player, int other) const {
  if (!Linked(player, other)) return std::nullopt;
  std::vector<double> load(fit_.logits.size());
  ++load[player];
  --load[other];
  const std::vector<double> x = fit_.information.Solve(load);
  return RatingOfLogits(fit_, fit_.logits[player] - fit_.logits[other],
                        x[player] - x[other]);
}

std::vector<std::optional<Rating>> JointRatings::RelativeTo(int anchor) const {
  std::vector<std::optional<Rating>> ratings = GapsTo({&anchor, 1});
  ratings[anchor] = Rating{};
  return ratings;
}

std::vector<std::optional<Rating>> JointRatings::RelativeToMean(
    int member) const {
  std::vector<int> linked;
  for (int i = 0; i < std::ssize(fit_.logits); ++i) {
    if (Linked(i, member)) linked.push_back(i);
  }
  if (linked.empty()) return {};
  return GapsTo(linked);
}

std::vector<std::optional<Rating>> JointRatings::GapsTo(
    std::span<const int> some) const {
  const double share = 1 / static_cast<double>(some.size());
  std::vector<double> load(fit_.logits.size());
  for (const int i : some) load[i] = share;
  const std::vector<double> covariances = fit_.information.Solve(load);
  double mean = 0;
  double variance = 0;
  for (const int i : some) {
    mean += share * fit_.logits[i];
    variance += share * covariances[i];
  }
  const std::vector<double> variances = fit_.information.Invert().diagonal;
  std::vector<std::optional<Rating>> ratings(load.size());
  for (int i = 0; i < std::ssize(ratings); ++i) {
    if (!Linked(i, some.front())) continue;
    ratings[i] = RatingOfLogits(fit_, fit_.logits[i] - mean,
                                variances[i] + variance - (2 * covariances[i]));
  }
  return ratings;
}

}  // namespace spar::rating
