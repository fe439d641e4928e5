#include "rating/joint_fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>

#include "absl/log/check.h"

// Newton's method on the log-likelihood, whose Hessian is the Laplacian of the
// graph of encounters. A run's graph is nearly a chain, on which the usual
// fixed-point iterations crawl and sparse elimination takes linear time.

namespace spar {
namespace {

constexpr double kEloPerLogit = 400 / std::numbers::ln10;
// Keeps the equations solvable for players who are not linked to the anchor.
constexpr double kDamping = 1e-9;
// The most by which one step may change the gap between two who met, in logits.
// Newton's method can overshoot with longer steps.
constexpr double kMaxStep = 1;
constexpr int kMaxSteps = 200;

// The equations (ground[i] + sum of w) x[i] - sum of w x[j] = load[i], where
// the sums are over links[i], which maps j to w.
struct Laplacian {
  explicit Laplacian(size_t size)
      : links(size), ground(size, kDamping), load(size) {}

  std::vector<std::map<int, double>> links;
  std::vector<double> ground;
  std::vector<double> load;
};

// Takes unknown i out of its neighbours' equations, and scales its own to read
// x[i] = load[i] + sum of w x[j].
void Eliminate(Laplacian& system, int i) {
  double diagonal = system.ground[i];
  for (const auto& [j, weight] : system.links[i]) diagonal += weight;
  system.load[i] /= diagonal;
  for (const auto& [j, weight] : system.links[i]) {
    system.links[j].erase(i);
    system.load[j] += weight * system.load[i];
    system.ground[j] += weight * system.ground[i] / diagonal;
    for (const auto& [k, other] : system.links[i]) {
      if (k != j) system.links[j][k] += weight * other / diagonal;
    }
  }
  for (auto& [j, weight] : system.links[i]) weight /= diagonal;
}

// Eliminates the unknown with the fewest links first, to keep the rest sparse.
std::vector<double> Solve(Laplacian system) {
  std::set<std::pair<size_t, int>> waiting;
  const auto entry = [&](int i) {
    return std::pair(system.links[i].size(), i);
  };
  for (int i = 0; i < std::ssize(system.links); ++i) waiting.insert(entry(i));

  std::vector<int> order;
  while (!waiting.empty()) {
    const int i = waiting.extract(waiting.begin()).value().second;
    for (const auto& [j, weight] : system.links[i]) waiting.erase(entry(j));
    Eliminate(system, i);
    for (const auto& [j, weight] : system.links[i]) waiting.insert(entry(j));
    order.push_back(i);
  }
  std::ranges::reverse(order);
  std::vector<double>& x = system.load;
  for (const int i : order) {
    for (const auto& [j, weight] : system.links[i]) x[i] += weight * x[j];
  }
  return std::move(x);
}

// One encounter for each two players who met, with the extra drawn game.
std::vector<Encounter> Merge(std::span<const Encounter> encounters) {
  std::map<std::pair<int, int>, Encounter> by_players;
  for (const Encounter& met : encounters) {
    if (met.games <= 0 || met.player == met.opponent) continue;
    const auto [low, high] = std::minmax(met.player, met.opponent);
    const Encounter draw = {low, high, 1, 0.5};
    Encounter& sum = by_players.try_emplace({low, high}, draw).first->second;
    sum.games += met.games;
    sum.points += met.player == low ? met.points : met.games - met.points;
  }
  std::vector<Encounter> merged;
  merged.reserve(by_players.size());
  for (const auto& [players, sum] : by_players) merged.push_back(sum);
  return merged;
}

std::vector<double> NewtonStep(std::span<const Encounter> encounters,
                               std::span<const double> logits, int anchor) {
  Laplacian system(logits.size());
  const auto add = [&](int i, int j, double surprise, double weight) {
    if (i == anchor) return;
    system.load[i] += surprise;
    (j == anchor ? system.ground[i] : system.links[i][j]) += weight;
  };
  for (const Encounter& met : encounters) {
    const double expected =
        1 / (1 + std::exp(logits[met.opponent] - logits[met.player]));
    const double surprise = met.points - (met.games * expected);
    const double weight = met.games * expected * (1 - expected);
    add(met.player, met.opponent, surprise, weight);
    add(met.opponent, met.player, -surprise, weight);
  }
  return Solve(std::move(system));
}

}  // namespace

std::vector<double> FitRatings(int players,
                               std::span<const Encounter> encounters,
                               int anchor) {
  const std::vector<Encounter> merged = Merge(encounters);
  for (const Encounter& met : merged) {
    CHECK(met.player >= 0 && met.opponent < players);
  }
  std::vector<double> ratings(players);
  for (int steps = 0; steps < kMaxSteps; ++steps) {
    const std::vector<double> step = NewtonStep(merged, ratings, anchor);
    double longest = 0;
    for (const Encounter& met : merged) {
      longest =
          std::max(longest, std::abs(step[met.player] - step[met.opponent]));
    }
    const double share = kMaxStep / std::max(longest, kMaxStep);
    for (int i = 0; i < players; ++i) ratings[i] += share * step[i];
    if (longest < 1e-7) break;
  }
  for (double& rating : ratings) rating *= kEloPerLogit;
  return ratings;
}

}  // namespace spar
