#ifndef SPAR_GAMES_BACKGAMMON_MATCH_EQUITY_H_
#define SPAR_GAMES_BACKGAMMON_MATCH_EQUITY_H_

#include <array>

#include "games/backgammon/rules.h"

namespace spar::backgammon {

// The chances of winning a match without the cube, between equal players.
class MatchEquity {
 public:
  MatchEquity();

  // For a player who needs `own` more points while the other needs `enemy`. One
  // of them may be 0 or less, and neither more than kMaxMatchLength.
  float Chance(int own, int enemy) const {
    if (own <= 0 || enemy <= 0) return own <= 0 ? 1 : 0;
    return table_[own - 1][enemy - 1];
  }

  // What winning so many points (or losing them, if negative) does for that
  // chance, on a scale where winning one point is 1 and losing one is -1.
  float Worth(int own, int enemy, int points) const;

 private:
  std::array<std::array<float, kMaxMatchLength>, kMaxMatchLength> table_ = {};
};

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_MATCH_EQUITY_H_
