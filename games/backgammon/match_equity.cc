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

// The trailer's percentages in a network's games against itself, as
// benchmarks/match_equity.cc prints them. A row is for a trailer that needs 2
// to 7 points: after the Crawford game, and then by what the leader needs.
constexpr int kMeasured = MatchEquity::kMeasuredAway;
constexpr std::array<std::array<double, kMeasured>, kMeasured - 1> kPercents = {
    {
        {48.86, 31.69},
        {31.83, 25.53, 39.87},
        {30.35, 18.27, 32.39, 42.56},
        {18.41, 15.45, 25.14, 34.96, 42.06},
        {17.59, 10.92, 19.71, 28.39, 35.53, 43.25},
        {11.10, 9.13, 15.39, 23.51, 29.82, 37.64, 43.71},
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
