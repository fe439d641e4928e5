#ifndef SPAR_GAMES_BACKGAMMON_CUBE_H_
#define SPAR_GAMES_BACKGAMMON_CUBE_H_

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "absl/functional/function_ref.h"
#include "games/backgammon/board.h"
#include "games/game.h"

namespace spar::backgammon {

// Nobody may double beyond this.
inline constexpr int kMaxCube = 4096;
// The most that a record or an ID may show.
inline constexpr int kMaxRecordedCube = 1 << 15;

struct Cube {
  int value = 1;
  std::optional<Turn> owner = std::nullopt;  // None while it is in the middle.

  Cube TakenFrom(Turn doubler) const { return {2 * value, Other(doubler)}; }
};

// What one game is played for.
struct Stakes {
  static constexpr int kForMoney = std::numeric_limits<int>::max();

  // The points that the first player and the second need to win the match.
  std::array<int, 2> away = {kForMoney, kForMoney};
  bool doubling = false;  // Not so in the Crawford game.
  bool jacoby = false;

  int AwayOf(Turn side) const { return away[side == Turn::kFirst ? 0 : 1]; }
  // A cube that would win the match as it stands is dead to that side.
  bool MayDouble(Turn side, const Cube& cube) const {
    return doubling && cube.owner != Other(side) &&
           cube.value < std::min(AwayOf(side), kMaxCube);
  }
  bool GammonsCount(const Cube& cube) const {
    return !jacoby || cube.owner.has_value();
  }
};

// The cube's efficiency while there is contact, and at this board.
inline constexpr double kContactEfficiency = 0.68;
double CubeEfficiency(const Board& board);

// Turns the chances of a game that is played to its end into its worth with the
// cube, by Janowski's method. That is a mean, weighted by the efficiency, of
// its worth if nobody could double again, and its worth if the chances changed
// so smoothly that every double came just at the other side's take point. All
// is as the first player sees it.
class CubefulEquity {
 public:
  // What winning so many points is worth, or if negative losing them.
  using Payoff = absl::FunctionRef<double(int points)>;

  // `payoff` must outlive this.
  CubefulEquity(const Stakes& stakes, Payoff payoff, const Outcome& outcome,
                double efficiency);

  // With no double before the next roll.
  double With(const Cube& cube) const;
  // With `doubler` about to decide, and both sides deciding well.
  double BeforeDecision(Turn doubler, const Cube& cube) const;

 private:
  struct Point {
    double wins;  // The first player's chance.
    double equity;
  };

  // The mean worth of the games that `side` plays out and wins.
  double WonBy(Turn side, const Cube& cube) const;
  double Dead(const Cube& cube, double wins) const;
  double Live(const Cube& cube) const;
  double Decided(Turn doubler, const Cube& cube, double no_double,
                 double double_take) const;
  // Where `side` ends the game: by a double that is dropped, or else by play.
  Point CashPoint(Turn side, const Cube& cube, int redoubles) const;

  Stakes stakes_;
  Payoff payoff_;
  Outcome outcome_;
  double wins_;
  double efficiency_;
};

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_CUBE_H_
