#ifndef SPAR_GAMES_GO_FEATURES_H_
#define SPAR_GAMES_GO_FEATURES_H_

#include <array>
#include <cstdint>
#include <span>

#include "base/encoding.h"
#include "games/go/board.h"

namespace spar::go {

inline constexpr int kFeatureVersion = 1;
inline constexpr int kRecentMoves = 3;

enum Plane : uint8_t {
  kOnBoard,
  kOwnStone,
  kEnemyStone,
  kOneLiberty,
  kTwoLiberties,
  kThreeLiberties,
  kRepeats,   // The mover may not play here, by ko or superko.
  kLastMove,  // And the two before it.
  kLaddered = kLastMove + kRecentMoves,
  kLadderStart,  // The mover's atari here catches a chain.
  kOwnArea,      // As counted, but with safe territory cleared of dead stones.
  kEnemyArea,
  kPlaneCount,
};

enum Global : uint8_t {
  kLastMovePassed,  // And the two before it.
  kKomi = kLastMovePassed + kRecentMoves,
  kKomiParity,
  kGlobalCount,
  // Only under territory scoring: 1 until the clean-up. Area scoring is like
  // the clean-up, so a network of either kind can play the other.
  kStonesCost = kGlobalCount,
};

// Under area scoring each input is one of KataGo's (version 7), which has these
// numbers there.
inline constexpr std::array<int, kPlaneCount> kKataGoPlanes = {
    0, 1, 2, 3, 4, 5, 6, 9, 10, 11, 14, 17, 18, 19};
inline constexpr std::array<int, kGlobalCount> kKataGoGlobals = {0, 1, 2, 5,
                                                                 18};

// The outcomes are a win and a loss. A draw is half of each, as in KataGo.
Encoding MakeEncoding(int size, Scoring scoring = Scoring::kArea);

// What the features show besides the stones.
template <int Words>
struct Situation {
  Colour mover;
  float komi;        // With the points that stones have cost.
  bool stones_cost;  // A point each.
  Bitboard<Words> repeats;
  std::span<const Move> recent_moves;  // The latest first.
};

template <int Words>
void WriteFeatures(const Rules& rules, const Board<Words>& board,
                   const Situation<Words>& situation,
                   std::span<PointBits> points, std::span<float> globals);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_FEATURES_H_
