#ifndef SPAR_ENGINE_GO_CHOICE_H_
#define SPAR_ENGINE_GO_CHOICE_H_

#include "absl/status/statusor.h"
#include "engine/go_game.h"
#include "engine/go_search.h"
#include "games/game.h"

// The search counts every stone on the board as alive, and a referee or a
// person may not. These choose moves that end a game properly for either.

namespace spar {

// Searches, and returns the move for the game's mover.
//
// Under territory scoring or a friendly pass it passes once all is settled.
// Otherwise it takes a pass that wins only if that does not throw the game away
// with the dead stones lifted, and one that loses only if all is lost.
absl::StatusOr<Move> ChooseGoMove(GoSearch& search, const GoGame& game,
                                  GoTask task);

// The same for a dispute, which is settled by play: it does not pass while it
// takes any enemy stone to be dead.
absl::StatusOr<Move> ChooseCleanUpMove(GoSearch& search, const GoGame& game,
                                       GoTask task);

}  // namespace spar

#endif  // SPAR_ENGINE_GO_CHOICE_H_
