#ifndef SPAR_WEB_BOARDS_GAME_LINE_H_
#define SPAR_WEB_BOARDS_GAME_LINE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "web/boards/board_view.h"

namespace spar::web {

// One game, from its start to wherever it has got.
class GameLine {
 public:
  static absl::StatusOr<GameLine> Begin(Beginning beginning);

  // Refuses an illegal move.
  absl::Status Add(Move move);

  const std::shared_ptr<const Game>& game() const { return game_; }
  BoardView view() const { return {start_->view(), game_->record_format()}; }
  const State& start() const { return *start_; }
  const State& end() const { return *end_; }
  // For its names and its ending. Only Add may change its moves.
  Transcript& transcript() { return transcript_; }
  const Transcript& transcript() const { return transcript_; }

  // Calls visit(index, state before it, move) for each move but the rolls.
  void ForEachPlay(auto visit) const {
    const std::unique_ptr<State> state = start_->Clone();
    for (size_t index = 0; const Move move : transcript_.moves) {
      if (state->turn() != Turn::kChance) visit(index, *state, move);
      state->Play(move);
      ++index;
    }
  }

  // A legal move at `state`, as a Play of web/page/types.d.ts.
  Json Describe(const State& state, Move move) const;
  // The first player's, if that move ends a game of a match that then goes on.
  std::optional<float> PointsInMatch(size_t index) const;
  // Null while the game goes on.
  Json Result() const;

 private:
  GameLine() = default;

  std::shared_ptr<const Game> game_;
  std::unique_ptr<State> start_;
  std::unique_ptr<State> end_;
  Transcript transcript_;
  std::map<size_t, float> points_in_match_;  // By the move's index.
};

// The page numbers the players 0 and 1.
inline int SideOf(Turn player) { return player == Turn::kFirst ? 0 : 1; }
inline Turn PlayerAt(int side) {
  return side == 0 ? Turn::kFirst : Turn::kSecond;
}

}  // namespace spar::web

#endif  // SPAR_WEB_BOARDS_GAME_LINE_H_
