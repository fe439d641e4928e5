#ifndef SPAR_CLI_PLAY_ENTRY_H_
#define SPAR_CLI_PLAY_ENTRY_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"

namespace spar::cli {

std::vector<Move> LegalMovesIn(const Game& game, const State& state);

// Reads a move as people type it: in either case, with spaces for its dashes
// or slashes, by its first square alone where that leaves no doubt, or as
// nothing at all where there is just one move.
absl::StatusOr<Move> ReadTypedMove(const Game& game, const State& state,
                                   std::string_view typed);

}  // namespace spar::cli

#endif  // SPAR_CLI_PLAY_ENTRY_H_
