#ifndef SPAR_ENGINE_HUB_POSITION_H_
#define SPAR_ENGINE_HUB_POSITION_H_

#include <vector>

#include "absl/status/statusor.h"
#include "engine/hub/message.h"
#include "games/draughts/position.h"

namespace spar {

// A draughts position that can be compared with another, however each was
// reached: a GUI may send a whole game, or only its last few king moves.
class HubPosition {
 public:
  HubPosition(const draughts::Rules& rules, const draughts::Board& board)
      : position_(rules, board) {}

  // Reads a `pos` command. Claiming a draw is the GUI's business, so the game
  // goes on past one.
  static absl::StatusOr<HubPosition> Parse(const draughts::Rules& rules,
                                           const HubMessage& message);

  const draughts::Position& state() const { return position_; }
  int pieces() const { return draughts::Count(position_.board().occupied()); }

  // `move` must be legal.
  void Play(Move move);

  // Whether the boards are the same, and as near to a draw.
  bool operator==(const HubPosition& other) const;

 private:
  draughts::Position position_;
  std::vector<draughts::Board> repeatable_;  // Earlier boards that can recur.
};

}  // namespace spar

#endif  // SPAR_ENGINE_HUB_POSITION_H_
