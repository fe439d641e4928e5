#include "games/backgammon/match_equity.h"

#include <algorithm>
#include <array>

#include "games/backgammon/cube.h"

namespace spar::backgammon {
namespace {

// A game between equal players, of whose wins 26% are gammons and 1.5%
// backgammons.
constexpr Outcome kEvenGame = {
    .chances = {0.0075F, 0.13F, 0.3625F, 0.3625F, 0.13F, 0.0075F}};

// The trailer's percentages in the shipped network's games against itself, as
// benchmarks/match_equity.cc prints them. A row is for a trailer that needs 2
// to 7 points: after the Crawford game, and then by what the leader needs.
constexpr int kMeasured = MatchEquity::kMeasuredAway;
constexpr std::array<std::array<double, kMeasured>, kMeasured - 1> kPercents = {
    {
        {50.00, 31.90},
        {31.90, 25.40, 39.50},
        {31.90, 18.40, 31.90, 42.10},
        {18.40, 16.00, 25.00, 34.60, 42.30},
        {18.40, 11.20, 19.40, 28.30, 35.60, 43.30},
        {11.20, 9.40, 15.40, 23.30, 30.00, 37.30, 43.70},
    }};

}  // namespace

const MatchEquity& MatchEquity::With(Rules rules) {
  if (rules.cube) {
    static const MatchEquity kCubeful(/*cube=*/true);
    return kCubeful;
  }
  static const MatchEquity kCubeless(/*cube=*/false);
  return kCubeless;
}

MatchEquity::MatchEquity(bool cube) {
  post_crawford_[1] = table_[1][1] = 0.5;
  for (int own = 2; own <= kMaxMatchLength; ++own) {
    const bool measured = cube && own <= kMeasuredAway;
    post_crawford_[own] =
        measured ? kPercents[own - 2][0] / 100 : Modelled(own, 1, cube);
    for (int enemy = 1; enemy < own; ++enemy) {
      table_[own][enemy] = measured ? kPercents[own - 2][enemy] / 100
                                    : Modelled(own, enemy, cube && enemy > 1);
    }
    table_[own][own] = 0.5;
  }
}

double MatchEquity::Modelled(int own, int enemy, bool doubling) const {
  const auto payoff = [&](int points) { return Payoff(own, enemy, points); };
  return CubefulEquity({.away = {own, enemy}, .doubling = doubling}, payoff,
                       kEvenGame, kContactEfficiency)
      .With({});
}

double MatchEquity::Chance(int own, int enemy, bool post_crawford) const {
  if (own < enemy) return 1 - Chance(enemy, own, post_crawford);
  if (enemy <= 0) return 0;
  return post_crawford && enemy == 1 ? post_crawford_[own] : table_[own][enemy];
}

double MatchEquity::Payoff(int own, int enemy, int points) const {
  if (own < enemy) return -Payoff(enemy, own, -points);
  return Chance(own - std::max(points, 0), enemy + std::min(points, 0),
                /*post_crawford=*/enemy == 1);
}

}  // namespace spar::backgammon
