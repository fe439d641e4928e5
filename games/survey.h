#ifndef SPAR_GAMES_SURVEY_H_
#define SPAR_GAMES_SURVEY_H_

#include <cstdint>

#include "games/game.h"

namespace spar {

// What some random games show of a game. They are the same in every process and
// release, whatever the order in which it lists its moves.
struct Survey {
  double length = 0;     // The players' moves in a game, on average.
  double branching = 0;  // The legal moves at each of those.
  bool has_dice = false;
  // Hashes. One is of the turns, moves, chances and results, and the other of
  // the network's inputs and the moves' places in its policy.
  uint64_t rules = 0;
  uint64_t encoding = 0;
};

Survey SurveyGame(const Game& game);

}  // namespace spar

#endif  // SPAR_GAMES_SURVEY_H_
