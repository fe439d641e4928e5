#ifndef SPAR_ENGINE_GO_ENGINE_H_
#define SPAR_ENGINE_GO_ENGINE_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/game_clock.h"
#include "engine/search_limits.h"
#include "games/go/position.h"
#include "games/go/rules.h"
#include "net/backend.h"
#include "search/leaf_batch.h"
#include "search/puct.h"

namespace spar {

// Readies one model for a board of any size.
using NetworkLoader =
    std::function<absl::StatusOr<std::shared_ptr<const Network>>(
        const Game& game)>;

// A Go board with a network beside it. As GTP has it, either colour may move at
// any time, even after two passes. A call that fails changes nothing.
class GoEngine {
 public:
  static absl::StatusOr<std::unique_ptr<GoEngine>> Create(
      const go::Rules& rules, NetworkLoader load, const SearchLimits& limits,
      uint64_t seed);

  const go::Position& position() const { return *position_; }

  // Clears the board, and keeps the komi.
  absl::Status SetSize(int size);
  void SetKomi(float komi);
  // Takes back every move, and resets the clocks.
  void Clear();

  // False for an illegal move.
  bool Play(go::Colour colour, Move move);
  // Searches within the limits and the colour's clock, and plays the move.
  absl::StatusOr<Move> Generate(go::Colour colour);
  // False if no move has been played.
  bool Undo();

  void SetTimeControl(const TimeControl& control);
  GameClock& clock(go::Colour colour) {
    return clocks_[static_cast<int>(colour)];
  }

 private:
  struct Stone {
    go::Colour colour;
    Move move;
  };

  GoEngine(const go::Rules& rules, NetworkLoader load,
           const SearchLimits& limits, uint64_t seed);

  // Brings the position and the search in line with the rules and the history.
  void Replay();
  void GiveTurnTo(go::Colour colour);

  go::Rules rules_;
  NetworkLoader load_;
  SearchLimits limits_;
  Random random_;
  TimeControl time_control_;
  std::array<GameClock, 2> clocks_;

  std::vector<Stone> history_;
  std::unique_ptr<go::Position> position_;
  std::unique_ptr<LeafBatch> batch_;
  std::unique_ptr<PuctSearch> search_;  // Its root is the position.
};

}  // namespace spar

#endif  // SPAR_ENGINE_GO_ENGINE_H_
