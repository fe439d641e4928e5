#ifndef SPAR_ENGINE_PLAYERS_NETWORK_PLAYER_H_
#define SPAR_ENGINE_PLAYERS_NETWORK_PLAYER_H_

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/players/player.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/limits.h"
#include "search/searcher.h"

namespace spar::engine {

// The moves to search in place of the one that a search has chosen.
struct Shortlist {
  search::MoveFilter Filter() const;
  // Once a search has run with that filter.
  Move MoveOf(const search::Searcher& search) const;

  std::vector<Move> moves = {};  // With just one there is no need to search.
  // To be played if the best of them is likely to lose.
  std::optional<Move> winning_pass = std::nullopt;
};

// Looks again at the move that a search has chosen, in a game that may not be
// counted as the search expects: see GameTerms::adjudicated and Bot::Dispute.
// For one thread.
using MoveReviewer = std::function<absl::StatusOr<Shortlist>(
    const search::Searcher& search, bool adjudicated, bool disputed)>;

// Searches with a network made ready for this game. It never resigns.
std::unique_ptr<Player> NewNetworkPlayer(
    std::string name, std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network,
    const search::SearchLimits& limits, const search::PuctOptions& puct = {});

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_NETWORK_PLAYER_H_
