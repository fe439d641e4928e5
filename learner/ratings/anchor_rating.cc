#include "learner/ratings/anchor_rating.h"

#include <algorithm>
#include <cmath>

#include "rating/elo.h"
#include "rating/joint_fit.h"

namespace spar::learner {
namespace {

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

}  // namespace

std::optional<v1::Standing> PlaceAnchor(std::span<const AnchorGames> games) {
  if (games.empty()) return std::nullopt;
  const double elo = FitAnchor(games);
  v1::Standing standing;
  *standing.mutable_to_first() = AnchorGap(games, elo, &v1::Standing::to_first);
  *standing.mutable_to_best() = AnchorGap(games, elo, &v1::Standing::to_best);
  for (const auto& [network, points] : games)
    standing.set_rating_games(standing.rating_games() + (2 * points.pairs));
  return standing;
}

}  // namespace spar::learner
