#ifndef SPAR_ENGINE_ANALYSIS_ANALYSIS_H_
#define SPAR_ENGINE_ANALYSIS_ANALYSIS_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/analysis/ranking.h"
#include "games/game.h"
#include "net/backends/backend.h"

namespace spar::engine {

struct AnalysedMove : RankedMove {
  std::string name;
  std::string after;  // The position that it leads to.
};

// A Ranking in the game's notation.
struct Analysis {
  std::string position;
  // For the side to move; in a finished game, for the side that would be.
  float value = 0;
  std::vector<AnalysedMove>
      moves;  // None in a finished game, or before a throw.
  bool finished = false;
  std::optional<float> lead = std::nullopt;  // As in RankedMove.
};

// `text` is the position as Game::ParsePosition reads it, and is needed only by
// games whose states cannot format themselves. `played` is as for RankMoves.
absl::StatusOr<Analysis> Analyse(const Analyst& analyst, const State& state,
                                 std::string_view text,
                                 std::optional<Move> played = std::nullopt);

// The chance to win that a value from -1 to 1 stands for. A draw is half a win.
inline float WinRate(float value) { return (1 + value) / 2; }

// The text of the position after a legal move, given the text before it.
std::string PositionAfter(const State& state, std::string_view text, Move move);

// Whom the network expects to own each point, from 1 for the first player to -1
// for the second, as the mean over the board's symmetries. The game's encoding
// must have ownership.
absl::StatusOr<std::vector<float>> OwnershipOf(
    const std::shared_ptr<const Game>& game, const State& state,
    const net::Network& network);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_ANALYSIS_ANALYSIS_H_
