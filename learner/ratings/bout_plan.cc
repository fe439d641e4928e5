#include "learner/ratings/bout_plan.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "rating/closeness.h"

namespace spar::learner {
namespace {

// More games across a wider gap would only make a sweep longer.
constexpr double kWidestGap = 800;

double Closeness(double elo_gap) {
  return rating::Closeness(elo_gap, /*least_gap=*/150);
}

// How fast more games lower the variance of a figure that rests on `evidence`,
// which counts pairs by their closeness.
double Need(double evidence) { return 1 / std::pow(evidence + 0.5, 2); }

// A point of the curve, or the best network.
struct Player {
  int number = 0;
  double elo = 0;  // That of the one before, if it has no rating.
  int64_t pairs = 0;
  double evidence = 0;  // From its own games against networks.
  // From all games between this or an earlier player and a later one.
  double evidence_across = 0;
};

std::vector<Player> PlayersOf(const RunRatings& ratings, int best,
                              const std::set<int64_t>& lost) {
  std::vector<Player> players;
  double elo = 0;
  for (int number = 0; number < ratings.networks(); ++number) {
    if (const auto& standing = ratings.StandingOf(number))
      elo = standing->to_first().elo();
    if ((number == best || IsCurvePoint(number)) && !lost.contains(number))
      players.push_back({.number = number, .elo = elo});
  }
  return players;
}

// Repeats count, or two who only repeat themselves would play for ever.
std::map<Matchup, int64_t> PairsSpent(const BoutResults& results,
                                      std::span<const BoutPlan> in_progress) {
  std::map<Matchup, int64_t> spent = results.repeats;
  for (const auto& [matchup, points] : results.points)
    spent[matchup] += points.pairs;
  for (const auto& [matchup, pairs] : in_progress) spent[matchup] += pairs;
  return spent;
}

void CountEvidence(std::map<Matchup, int64_t>& spent,
                   std::span<Player> players) {
  for (size_t j = 0; j < players.size(); ++j) {
    for (size_t i = 0; i < j; ++i) {
      const int64_t pairs = spent[{players[j].number, players[i].number}];
      const double evidence =
          pairs * Closeness(players[j].elo - players[i].elo);
      for (const size_t end : {i, j}) {
        players[end].pairs += pairs;
        players[end].evidence += evidence;
      }
      for (size_t k = i; k < j; ++k) players[k].evidence_across += evidence;
    }
  }
}

// Of a pair against the anchor, where one between networks is 1.
double CostOf(const BoutResults& results, const std::string& anchor) {
  const BoutResults::Totals own = results.TotalsAgainst(anchor);
  const BoutResults::Totals usual = results.TotalsAgainst("");
  if (own.played() == 0 || usual.played() == 0 || usual.seconds == 0) return 1;
  return std::max(own.seconds / own.played() / (usual.seconds / usual.played()),
                  0.5);
}

}  // namespace

std::optional<BoutPlan> PlanBout(const RunRatings& ratings,
                                 const BoutChoices& choices) {
  const BoutResults& results = ratings.results();
  const int best = BestNumber(ratings.candidates());
  std::vector<Player> players = PlayersOf(ratings, best, choices.lost_networks);
  std::map<Matchup, int64_t> spent = PairsSpent(results, choices.in_progress);
  CountEvidence(spent, players);
  // Bouts lengthen with the run, so that it needs fewer fits.
  const int pairs =
      std::clamp<int64_t>(results.TotalsAgainst("").played() / 64, 4, 32);

  std::optional<BoutPlan> plan;
  double most_worth = 0;
  const auto offer = [&](const BoutPlan& bout, double need, double gap) {
    // In simulated runs, a stronger taste for close games inflates the ratings.
    const double worth = need * std::cbrt(Closeness(gap));
    if (worth <= most_worth) return;
    plan = bout;
    most_worth = worth;
  };

  for (int j = 1; j < std::ssize(players); ++j) {
    const Player& newer = players[j];
    double need_between = 0;
    for (int i = j - 1; i >= 0; --i) {
      const Player& older = players[i];
      const double gap = std::abs(newer.elo - older.elo);
      need_between += Need(older.evidence_across);
      if ((i < j - 1 && newer.number != best && older.number != best) ||
          std::min(older.pairs, newer.pairs) >= choices.max_pairs ||
          (gap > kWidestGap && ratings.Linked(older.number, newer.number)))
        continue;
      offer({{.network = newer.number, .older = older.number}, pairs},
            Need(older.evidence) + need_between + Need(newer.evidence), gap);
    }
  }

  for (const std::string& name : choices.anchors) {
    const int64_t played = results.TotalsAgainst(name).played();
    if (played >= choices.max_pairs || players.empty()) continue;
    const auto standing = ratings.StandingOfAnchor(name);
    const double guess = name == "random" ? 0 : players.back().elo / 2;
    const double elo = standing ? standing->to_first().elo() : guess;
    double evidence = 0;
    for (const Player& player : players)
      evidence += spent[{player.number, 0, name}] * Closeness(player.elo - elo);
    // An anchor may take minutes over one pair.
    const int length = std::clamp<int64_t>(played / 4, 1, pairs);
    for (const Player& player : players) {
      const double gap = std::abs(player.elo - elo);
      if (!ratings.StandingOf(player.number) || (gap > kWidestGap && standing))
        continue;
      offer({{.network = player.number, .anchor = name}, length},
            Need(evidence) / CostOf(results, name), gap);
    }
  }
  return plan;
}

}  // namespace spar::learner
