#ifndef SPAR_GAMES_BACKGAMMON_SITUATION_H_
#define SPAR_GAMES_BACKGAMMON_SITUATION_H_

#include <cstdint>

#include "absl/status/status.h"
#include "games/backgammon/board.h"
#include "games/backgammon/position.h"
#include "games/backgammon/rules.h"

namespace spar::backgammon {

// A position as other programs pass it on, with the cube and the score. All is
// as the side on roll sees it.
struct Situation {
  enum class Owner : uint8_t { kNobody, kRoller, kOther };

  Board board = {};
  Dice dice = {};        // Zeros before the roll.
  int match_length = 0;  // 0 for money.
  int own_score = 0;
  int enemy_score = 0;
  int cube = 1;
  Owner owner = Owner::kNobody;
  bool doubled = false;   // If so, the question is whether to take.
  bool crawford = false;  // Whether this is the Crawford game.
  bool jacoby = false;
  bool cubeless = false;  // The game is played without a cube.

  bool operator==(const Situation&) const = default;
};

// Refuses dice, a cube or a score that cannot be.
absl::Status CheckSituation(const Situation& situation);

// The side on roll is the first player. Of `rules`, only the book's count.
Position PositionIn(const Situation& situation, Rules rules = {});

// Of a game that is under way.
Situation SituationOf(const Position& position);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_SITUATION_H_
