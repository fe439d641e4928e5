#ifndef SPAR_BASE_ENCODING_H_
#define SPAR_BASE_ENCODING_H_

#include <cstdint>

namespace spar {

// The input planes at one point of the board: bit i is plane i.
using PointBits = uint32_t;

inline constexpr int kMaxOutcomes = 6;
inline constexpr int kMaxSide = 31;
inline constexpr int kMaxVector = 1024;  // Of globals, or of kinds of move.

// A network's score output counts in units of this many points.
inline constexpr float kPointsPerScoreUnit = 20;

// The shape of a network's inputs and outputs: all that a game and a network
// need to agree on. Everything is seen from the side to move, and points are
// numbered by rows from the top left.
struct Encoding {
  int version = 0;  // Of the features' meaning, counted per game.
  int height = 0;   // 0 for a game that is shown through globals alone.
  int width = 0;
  int planes = 0;   // Binary inputs at each point, at most 32.
  int globals = 0;  // Real inputs for the whole position.

  // The policy holds `policy_planes` logits for each point in turn, and then
  // `policy_extras` more (Go's pass). Both are 0 where there is no policy head.
  int policy_planes = 0;
  int policy_extras = 0;

  // Ways the game can end, from best to worst. Reversing the list gives the
  // opponent's view.
  int outcomes = 0;
  bool has_score = false;
  bool has_ownership = false;

  bool has_board() const { return height > 0; }
  int points() const { return height * width; }
  int policy_size() const { return (points() * policy_planes) + policy_extras; }

  bool operator==(const Encoding&) const = default;
};

}  // namespace spar

#endif  // SPAR_BASE_ENCODING_H_
