#ifndef SPAR_ENGINE_ANALYSIS_ANALYSIS_H_
#define SPAR_ENGINE_ANALYSIS_ANALYSIS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/analysis/ranking.h"
#include "games/game.h"

namespace spar {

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

}  // namespace spar

#endif  // SPAR_ENGINE_ANALYSIS_ANALYSIS_H_
