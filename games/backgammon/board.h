#ifndef SPAR_GAMES_BACKGAMMON_BOARD_H_
#define SPAR_GAMES_BACKGAMMON_BOARD_H_

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "games/game.h"

namespace spar::backgammon {

inline constexpr int kCheckers = 15;
inline constexpr int kOff = 0;
inline constexpr int kHomePoints = 6;
inline constexpr int kPoints = 24;
inline constexpr int kBar = 25;

// One player's checkers at each place, by that player's own numbers: from the
// bar through the points 24 to 1, and off.
using Side = std::array<uint8_t, kBar + 1>;

// The other player's number for a point.
constexpr int Across(int point) { return kBar - point; }

inline constexpr Side kStartingSide = [] {
  Side side = {};
  side[24] = 2;
  side[13] = 5;
  side[8] = 3;
  side[6] = 5;
  return side;
}();

// As the player on roll sees it.
struct Board {
  Side own = kStartingSide;
  Side enemy = kStartingSide;

  Board Turned() const { return {enemy, own}; }
  bool operator==(const Board&) const = default;
};

// Where the hindmost checker stands; kOff once all are off.
constexpr int Rearmost(const Side& side) {
  int place = kBar;
  while (place > kOff && side[place] == 0) --place;
  return place;
}

// Whether the sides have yet to pass each other.
constexpr bool InContact(const Board& board) {
  return Rearmost(board.own) > Across(Rearmost(board.enemy));
}

constexpr int Pips(const Side& side) {
  int pips = 0;
  for (int place = 1; place <= kBar; ++place) pips += place * side[place];
  return pips;
}

// As a Move, a roll has three bits for each die. The higher comes first,
// except in the opening roll, where the first player's does.
struct Dice {
  int first = 0;
  int second = 0;

  bool operator==(const Dice&) const = default;
};

constexpr Dice HigherFirst(Dice dice) {
  return {std::max(dice.first, dice.second), std::min(dice.first, dice.second)};
}

constexpr Move MakeRoll(Dice dice) { return (dice.first << 3) | dice.second; }
constexpr Dice DiceOf(Move move) {
  return {static_cast<int>(move >> 3) & 7, static_cast<int>(move) & 7};
}

// One checker moved by one die. As a Move, a play has a byte for each of its
// steps, the first step lowest.
struct Step {
  int from = 0;
  int die = 0;

  constexpr int to() const { return from > die ? from - die : kOff; }
};

inline constexpr Move kNoPlay = 0;
// What the book lets the winner of the opening roll do in place of playing it.
inline constexpr Move kRollAgain = Move{1} << 32;

inline constexpr Move kNoDouble = Move{2} << 32;
inline constexpr Move kDouble = Move{3} << 32;
inline constexpr Move kTake = Move{4} << 32;
inline constexpr Move kDrop = Move{5} << 32;
// Turns the cube once more after a take. Only records have it.
inline constexpr Move kBeaver = Move{6} << 32;

constexpr bool IsCubeAction(Move move) { return move >= kNoDouble; }

constexpr Move WithStep(Move play, int steps_so_far, Step step) {
  return play |
         (static_cast<Move>((step.from << 3) | step.die) << (8 * steps_so_far));
}

inline absl::InlinedVector<Step, 4> StepsOf(Move play) {
  absl::InlinedVector<Step, 4> steps;
  for (auto bits = static_cast<uint32_t>(play); bits != 0; bits >>= 8) {
    steps.push_back(
        {static_cast<int>(bits >> 3) & 31, static_cast<int>(bits) & 7});
  }
  return steps;
}

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_BOARD_H_
