#ifndef SPAR_ENGINE_HUB_NOTATION_H_
#define SPAR_ENGINE_HUB_NOTATION_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/hub/message.h"
#include "games/draughts/board.h"
#include "games/draughts/position.h"
#include "games/draughts/rules.h"

namespace spar::engine {

// The value of the `variant` parameter: "normal" for international draughts,
// and otherwise the name of the game.
std::string_view HubVariant(const draughts::Rules& rules);

// W or B for the side to move, and then a letter for each square in order: w or
// b for a man, W or B for a king, and e for none.
std::string FormatHubBoard(const draughts::Rules& rules,
                           const draughts::Board& board);
absl::StatusOr<draughts::Board> ParseHubBoard(const draughts::Rules& rules,
                                              std::string_view text);

// "32-28", or a capture's two ends and then the pieces that it takes:
// "28x19x23". Spaces part the moves.
std::string FormatHubMoves(const draughts::Rules& rules,
                           std::span<const Move> moves);

// The pieces taken may come in any order, or be left out if the ends fit only
// one move. An illegal move is refused with the reason.
absl::StatusOr<Move> ParseHubMove(const draughts::Rules& rules,
                                  const draughts::Board& board,
                                  std::string_view text);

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

}  // namespace spar::engine

#endif  // SPAR_ENGINE_HUB_NOTATION_H_
