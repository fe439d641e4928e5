#include "rating/joint_fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "absl/log/check.h"

// Newton's method on the log-likelihood, whose Hessian is the Laplacian of the
// graph of encounters. A run's graph is nearly a chain, on which the usual
// fixed-point iterations crawl.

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

// One encounter for each two players who met.
std::vector<Encounter> Merge(int players,
                             std::span<const Encounter> encounters) {
  std::map<Laplacian::Link, Encounter> by_players;
  for (const Encounter& met : encounters) {
    if (met.games <= 0 || met.player == met.opponent) continue;
    const auto [low, high] = std::minmax(met.player, met.opponent);
    CHECK(low >= 0 && high < players);
    const Encounter none = {low, high, 0, 0};
    Encounter& sum = by_players.try_emplace({low, high}, none).first->second;
    sum.games += met.games;
    sum.points += met.player == low ? met.points : met.games - met.points;
  }
  std::vector<Encounter> merged;
  merged.reserve(by_players.size());
  for (const auto& [link, sum] : by_players) merged.push_back(sum);
  return merged;
}

JointFit AllEqual(int players, std::span<const Encounter> encounters) {
  std::vector<Laplacian::Link> links;
  for (const Encounter& met : encounters) {
    links.emplace_back(met.player, met.opponent);
  }
  return {std::vector<double>(players), Laplacian(players, links)};
}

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
  std::set<int> groups;
  for (int player = 0; player < std::ssize(fit.logits); ++player)
    groups.insert(fit.information.GroupOf(player));
  const auto spare = static_cast<double>(encounters.size() + groups.size() -
                                         fit.logits.size());
  if (spare == 0) return 1;
  return std::max(
      1.0, (deviance + kFittingEncounters) / (spare + kFittingEncounters));
}

struct NewtonStep {
  std::vector<double> weights;  // Of the encounters, before the step.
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
    step.weights.push_back(std::max(games * expected * (1 - expected), 1e-12));
  }
  fit.information.Factor(step.weights);
  const std::vector<double> change = fit.information.Solve(surprises);
  for (const Encounter& met : encounters) {
    step.length = std::max(step.length,
                           std::abs(change[met.player] - change[met.opponent]));
  }
  const double share = kMaxStep / std::max(step.length, kMaxStep);
  for (size_t i = 0; i < change.size(); ++i) fit.logits[i] += share * change[i];
  return step;
}

}  // namespace

JointFit FitWithoutBias(int players, std::span<const Encounter> encounters) {
  const std::vector<Encounter> merged = Merge(players, encounters);
  std::vector<double> draws(merged.size(), 1.0);
  JointFit fit = AllEqual(players, merged);
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const NewtonStep step = Improve(fit, merged, draws);
    if (steps > 0 && step.length < 1e-5) break;
    // Each encounter's leverage: 1 if nothing else links its two players.
    draws = fit.information.Invert().resistances;
    for (size_t i = 0; i < draws.size(); ++i) draws[i] *= step.weights[i];
  }
  fit.misfit = MisfitOf(fit, merged);
  return fit;
}

}  // namespace spar::rating
