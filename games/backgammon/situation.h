#ifndef SPAR_GAMES_BACKGAMMON_SITUATION_H_
#define SPAR_GAMES_BACKGAMMON_SITUATION_H_

#include "absl/status/status.h"
#include "games/backgammon/board.h"
#include "games/backgammon/position.h"
#include "games/backgammon/rules.h"

namespace spar::backgammon {

// A position as other programs pass it on, with the cube and the score. All is
// as the side on roll sees it.
struct Situation {
  Board board = {};
  Dice dice = {};        // Zeros before the roll.
  int match_length = 0;  // 0 for money.
  int own_score = 0;
  int enemy_score = 0;
  int cube = 1;
  bool doubled = false;  // If so, the question is whether to take.

  bool operator==(const Situation&) const = default;
};

// Refuses dice, a cube or a score that cannot be.
absl::Status CheckSituation(const Situation& situation);

// The side on roll is the first player, and the situation's match replaces that
// of `rules`. A Position has no cube, so a match is counted in games at the
// present stake: 4 points to go with the cube at 2 are 2 to go without it.
Position PositionIn(const Situation& situation, Rules rules = {});

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_SITUATION_H_
