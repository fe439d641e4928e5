#ifndef SPAR_GAMES_BACKGAMMON_MATCH_EQUITY_H_
#define SPAR_GAMES_BACKGAMMON_MATCH_EQUITY_H_

#include <array>

#include "games/backgammon/rules.h"

namespace spar::backgammon {

// A match equity table: the chances of winning a match between equal players,
// before a game begins.
class MatchEquity {
 public:
  // With the cube, the scores up to this are measured, and the rest modelled.
  static constexpr int kMeasuredAway = 7;

  static const MatchEquity& With(Rules rules);

  // For a player who needs `own` more points while the other needs `enemy`. One
  // of them may be 0 or less, and neither more than kMaxMatchLength. Where one
  // needs a single point, the game to come is the Crawford game or a later one.
  double Chance(int own, int enemy, bool post_crawford = false) const;

  // The same once the game at this score has brought `own` so many points, or
  // if negative lost them, less a constant. That keeps the leader's chances
  // apart, however near 1 they are.
  double Payoff(int own, int enemy, int points) const;

 private:
  explicit MatchEquity(bool cube);

  double Modelled(int own, int enemy, bool doubling) const;

  // The trailer's chances, by the points that it needs and then the leader.
  using Row = std::array<double, kMaxMatchLength + 1>;
  std::array<Row, kMaxMatchLength + 1> table_ = {};
  Row post_crawford_ = {};
};

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_MATCH_EQUITY_H_
