#include "learner/ratings/bout_plan.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "learner/monitoring/run_status.h"
#include "learner/ratings/gap_forecast.h"

namespace spar::learner {
namespace {

// Of an anchor's rating before any games, in logits.
constexpr double kAnchorVariance = 25;
// More games across a wider gap would only make a sweep longer.
constexpr double kWidestGap = 800;

// A network that is worth playing.
struct Entrant {
  int number = 0;
  double elo = 0;  // That of the one before, if it has no rating.
  int64_t pairs = 0;
};

std::vector<Entrant> EntrantsOf(const RunRatings& ratings, int best) {
  std::vector<Entrant> entrants;
  double elo = 0;
  for (int number = 0; number < ratings.networks(); ++number) {
    if (const auto& standing = ratings.StandingOf(number))
      elo = standing->to_first().elo();
    if (number == best || IsCurvePoint(number))
      entrants.push_back({.number = number, .elo = elo});
  }
  return entrants;
}

// Of a pair against the anchor, where one between networks is 1.
double CostOf(const BoutResults& results, const std::string& anchor) {
  const BoutResults::Totals own = results.TotalsAgainst(anchor);
  const BoutResults::Totals usual = results.TotalsAgainst("");
  if (own.played() == 0 || usual.played() == 0 || usual.seconds == 0) return 1;
  return std::max(own.seconds / own.played() / (usual.seconds / usual.played()),
                  0.5);
}

// Keeps the best of the bouts that it is asked to consider.
class BoutPlanner {
 public:
  BoutPlanner(const RunRatings& ratings, const BoutChoices& choices)
      : ratings_(ratings),
        choices_(choices),
        best_(BestNumber(ratings.candidates())),
        entrants_(EntrantsOf(ratings, best_)),
        forecast_(std::ssize(entrants_)),
        // Bouts lengthen with the run, so that it needs fewer fits.
        pairs_(std::clamp<int64_t>(
            ratings.results().TotalsAgainst("").played() / 64, 4, 32)) {
    for (int i = 0; i < std::ssize(entrants_); ++i)
      places_[entrants_[i].number] = i;
    for (const auto& [matchup, points] : ratings.results().points)
      Count(matchup, points.pairs);
    // Or two who only repeat themselves would be the weakest link for ever.
    for (const auto& [matchup, pairs] : ratings.results().repeats)
      Count(matchup, pairs);
    for (const auto& [matchup, pairs] : choices.in_progress)
      Count(matchup, pairs);
  }

  void ConsiderNetworks() {
    for (int j = 0; j < std::ssize(entrants_); ++j) {
      for (int i = 0; i < j; ++i) {
        const Entrant& older = entrants_[i];
        const Entrant& newer = entrants_[j];
        const double gap = std::abs(newer.elo - older.elo);
        if (std::min(older.pairs, newer.pairs) >= choices_.max_pairs ||
            (gap > kWidestGap && ratings_.Linked(older.number, newer.number)))
          continue;
        Offer({{.network = newer.number, .older = older.number}, pairs_},
              forecast_.Gain(i, j, NoiseOfPairs(gap, pairs_), places_[best_]));
      }
    }
  }

  void ConsiderAnchor(const std::string& name) {
    const int64_t played = ratings_.results().TotalsAgainst(name).played();
    if (played >= choices_.max_pairs) return;
    const std::optional<v1::Standing> standing =
        ratings_.StandingOfAnchor(name);
    const double guess = name == "random" ? 0 : entrants_.back().elo / 2;
    const double elo = standing ? standing->to_first().elo() : guess;
    double precision = 1 / kAnchorVariance;
    for (const auto& [place, pairs] : anchor_pairs_[name])
      precision += 1 / NoiseOfPairs(entrants_[place].elo - elo, pairs);
    const double variance = 1 / precision;
    const double cost = CostOf(ratings_.results(), name);
    // An anchor may take minutes over one pair.
    const int length = std::clamp<int64_t>(played / 4, 1, pairs_);

    for (int i = 0; i < std::ssize(entrants_); ++i) {
      const Entrant& network = entrants_[i];
      const double gap = std::abs(network.elo - elo);
      if (!ratings_.StandingOf(network.number) ||
          (gap > kWidestGap && standing))
        continue;
      const double noise =
          NoiseOfPairs(gap, pairs_) + forecast_.Variance(i, places_[best_]);
      Offer({{.network = network.number, .anchor = name}, length},
            variance * variance / (variance + noise) / cost);
    }
  }

  const std::optional<BoutPlan>& plan() const { return plan_; }

 private:
  void Count(const Matchup& matchup, int64_t pairs) {
    if (!places_.contains(matchup.network)) return;
    const int j = places_[matchup.network];
    if (!matchup.anchor.empty()) {
      anchor_pairs_[matchup.anchor][j] += pairs;
    } else if (places_.contains(matchup.older)) {
      const int i = places_[matchup.older];
      entrants_[i].pairs += pairs;
      entrants_[j].pairs += pairs;
      forecast_.Count(i, j,
                      NoiseOfPairs(entrants_[j].elo - entrants_[i].elo, pairs));
    }
  }

  void Offer(const BoutPlan& plan, double worth) {
    const auto& [network, older, anchor] = plan.matchup;
    if (worth <= worth_ || choices_.lost_networks.contains(network) ||
        (anchor.empty() && choices_.lost_networks.contains(older)))
      return;
    plan_ = plan;
    worth_ = worth;
  }

  const RunRatings& ratings_;
  const BoutChoices& choices_;
  const int best_;
  std::vector<Entrant> entrants_;
  GapForecast forecast_;
  const int pairs_;
  std::map<int64_t, int> places_;  // Among the entrants, by number.
  std::map<std::string, std::map<int, int64_t>> anchor_pairs_;  // By place.
  std::optional<BoutPlan> plan_;
  double worth_ = 0;
};

}  // namespace

std::optional<BoutPlan> PlanBout(const RunRatings& ratings,
                                 const BoutChoices& choices) {
  BoutPlanner planner(ratings, choices);
  planner.ConsiderNetworks();
  for (const std::string& name : choices.anchors) planner.ConsiderAnchor(name);
  return planner.plan();
}

}  // namespace spar::learner
