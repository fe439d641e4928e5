#ifndef SPAR_WEB_SERVER_THINKING_H_
#define SPAR_WEB_SERVER_THINKING_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "net/backends/backend.h"
#include "search/limits.h"
#include "web/boards/game_line.h"

// All that the page can ask of a network.

namespace spar::web {

struct Strength {
  std::string name;
  search::SearchLimits limits;
};

// The weakest first. A request picks one, and can ask for no other search.
std::vector<Strength> StrengthsFor(const Game& game);

// The move to play at the end of the line, where a player must be to move.
absl::StatusOr<Move> ChooseMove(
    const GameLine& line, const std::shared_ptr<const net::Network>& network,
    const search::SearchLimits& limits, uint64_t seed);

// A short search at one of the line's positions, as an Opinion of
// web/page/types.d.ts. It covers the move that was `played`, if one was.
absl::StatusOr<Json> OpinionOf(
    const GameLine& line, const State& state, std::optional<Move> played,
    const std::shared_ptr<const net::Network>& network);

// Counts a game of Go that has stopped, with the dead stones lifted. Sets its
// judged score, and returns who holds each point.
absl::StatusOr<Json> CountStopped(
    GameLine& line, const std::shared_ptr<const net::Network>& network);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_THINKING_H_
