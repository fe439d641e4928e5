#include "rating/joint_ratings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "rating/elo.h"

namespace spar::rating {
namespace {

// The most by which one step may change the gap between two who met, in logits.
// Newton's method can overshoot with longer steps.
constexpr double kMaxStep = 1;
constexpr int kMaxSteps = 200;
// Gammons can bring more points than games, which no gap in Elo explains. To
// cut them off would shrink the ratings, so they count, but for no more than a
// sweep of this many times the games.
constexpr double kMostSweeps = 3;
// A few encounters say little about the misfit, so this many are added that
// stray as much as chance would have it.
constexpr double kFittingEncounters = 2;

Encounter Limited(const Encounter& met, double expected) {
  const double surprise = met.points - (met.games * expected);
  const double most = kMostSweeps * met.games;
  if (surprise > most * (1 - expected))
    return {met.player, met.opponent, most, most};
  if (surprise < -most * expected) return {met.player, met.opponent, most, 0};
  return met;
}

double ExpectedScore(const JointFit& fit, const Encounter& met) {
  return 1 / (1 + std::exp(fit.logits[met.opponent] - fit.logits[met.player]));
}

// The deviance for each encounter beyond those that the fit can match exactly.
double MisfitOf(const JointFit& fit, std::span<const Encounter> encounters) {
  const auto term = [](double share, double expected) {
    return share > 0 ? share * std::log(share / std::max(expected, 1e-12)) : 0;
  };
  double deviance = 0;
  for (const Encounter& met : encounters) {
    const double score = std::clamp(met.points / met.games, 0.0, 1.0);
    const double expected = ExpectedScore(fit, met);
    deviance +=
        2 * met.games * (term(score, expected) + term(1 - score, 1 - expected));
  }
  int spare = std::ssize(encounters);
  for (int player = 0; player < std::ssize(fit.logits); ++player) {
    if (fit.information.GroupOf(player) != player) --spare;
  }
  if (spare == 0) return 1;
  return std::max(
      1.0, (deviance + kFittingEncounters) / (spare + kFittingEncounters));
}

struct NewtonStep {
  std::vector<Laplacian::Link> links;  // The encounters, before the step.
  double length = 0;
};

// Improves the fit to the encounters, with so many drawn games added to each.
NewtonStep Improve(JointFit& fit, std::span<const Encounter> encounters,
                   std::span<const double> draws) {
  NewtonStep step;
  std::vector<double> surprises(fit.logits.size());
  for (size_t i = 0; i < encounters.size(); ++i) {
    Encounter met = encounters[i];
    const double expected = ExpectedScore(fit, met);
    met = Limited(met, expected);
    const double games = met.games + draws[i];
    const double surprise = met.points + (draws[i] / 2) - (games * expected);
    surprises[met.player] += surprise;
    surprises[met.opponent] -= surprise;
    step.links.push_back({met.player, met.opponent,
                          std::max(games * expected * (1 - expected), 1e-12)});
  }
  fit.information = Laplacian(std::ssize(fit.logits), step.links);
  const std::vector<double> change = fit.information.Solve(surprises);
  for (const Encounter& met : encounters) {
    step.length = std::max(step.length,
                           std::abs(change[met.player] - change[met.opponent]));
  }
  const double share = kMaxStep / std::max(step.length, kMaxStep);
  for (size_t i = 0; i < change.size(); ++i) fit.logits[i] += share * change[i];
  return step;
}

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

// Newton's method on the log-likelihood, whose Hessian is the Laplacian of the
// graph of encounters. A run's graph is nearly a chain, on which the usual
// fixed-point iterations crawl.
JointFit FitWithoutBias(int players, std::span<const Encounter> encounters) {
  std::vector<double> draws(encounters.size(), 1.0);
  JointFit fit = {std::vector<double>(players), Laplacian(players, {})};
  if (encounters.empty()) return fit;
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const NewtonStep step = Improve(fit, encounters, draws);
    if (steps > 0 && step.length < 1e-5) break;
    // Each encounter's leverage: 1 if nothing else links its two players.
    draws = fit.information.Invert().resistances;
    for (size_t i = 0; i < draws.size(); ++i) draws[i] *= step.links[i].weight;
  }
  fit.misfit = MisfitOf(fit, encounters);
  return fit;
}

JointRatings::JointRatings(int players, std::span<const HeadToHead> pairings)
    : fit_(FitWithoutBias(players, EquivalentGames(pairings))) {}

bool JointRatings::Linked(int player, int other) const {
  return fit_.information.GroupOf(player) == fit_.information.GroupOf(other);
}

std::vector<std::optional<Rating>> JointRatings::RelativeTo(int anchor) const {
  std::vector<double> load(fit_.logits.size());
  load[anchor] = 1;
  const std::vector<double> covariances = fit_.information.Solve(load);
  const std::vector<double> variances = fit_.information.Invert().diagonal;
  std::vector<std::optional<Rating>> ratings(load.size());
  for (int i = 0; i < std::ssize(ratings); ++i) {
    if (!Linked(i, anchor)) continue;
    ratings[i] =
        RatingOfLogits(fit_, fit_.logits[i] - fit_.logits[anchor],
                       variances[i] + variances[anchor] - (2 * covariances[i]));
  }
  ratings[anchor] = Rating{};
  return ratings;
}

Rating JointRatings::Contrast(std::span<const double> weights) const {
  const auto weighted = [weights](const std::vector<double>& values) {
    return std::inner_product(weights.begin(), weights.end(), values.begin(),
                              0.0);
  };
  return RatingOfLogits(fit_, weighted(fit_.logits),
                        weighted(fit_.information.Solve(weights)));
}

}  // namespace spar::rating
