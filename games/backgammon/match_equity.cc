#include "games/backgammon/match_equity.h"

#include <array>

namespace spar::backgammon {
namespace {

// The shares of wins that are worth 1, 2 and 3 points among strong players.
constexpr std::array kShares = {0.725F, 0.26F, 0.015F};

}  // namespace

MatchEquity::MatchEquity() {
  for (int own = 1; own <= kMaxMatchLength; ++own) {
    for (int enemy = 1; enemy <= kMaxMatchLength; ++enemy) {
      float chance = 0;
      for (int points = 1; points <= 3; ++points) {
        chance += kShares[points - 1] / 2 *
                  (Chance(own - points, enemy) + Chance(own, enemy - points));
      }
      table_[own - 1][enemy - 1] = chance;
    }
  }
}

float MatchEquity::Worth(int own, int enemy, int points) const {
  // The leader's chances can be too near 1 for floats to tell them apart.
  if (own < enemy) return -Worth(enemy, own, -points);
  const float won = Chance(own - 1, enemy);
  const float lost = Chance(own, enemy - 1);
  const float chance =
      points > 0 ? Chance(own - points, enemy) : Chance(own, enemy + points);
  return ((chance - won) + (chance - lost)) / (won - lost);
}

}  // namespace spar::backgammon
