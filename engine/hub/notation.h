#ifndef SPAR_ENGINE_HUB_NOTATION_H_
#define SPAR_ENGINE_HUB_NOTATION_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/draughts/board.h"
#include "games/draughts/rules.h"

namespace spar {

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

}  // namespace spar

#endif  // SPAR_ENGINE_HUB_NOTATION_H_
