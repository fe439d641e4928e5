#ifndef SPAR_ENGINE_DXP_MESSAGE_H_
#define SPAR_ENGINE_DXP_MESSAGE_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "games/draughts/board.h"

// The messages of the DamExchange Protocol, version 1, for international
// draughts. Each is a letter and then fields of fixed width.
namespace spar::engine {

// DXP's only limit: whole minutes for so many moves by each side.
struct DxpTime {
  // The nearest that gives no more than this for a move, or else the shortest.
  static DxpTime For(absl::Duration move);

  int minutes = 0;
  int moves = 0;
};

// Asks the other program to play the side that is to move on `board`.
std::string DxpGameRequest(const draughts::Board& board, DxpTime time);

std::string DxpMove(Move move);
// Refuses an illegal one with the reason.
absl::StatusOr<Move> ParseDxpMove(const draughts::Board& board,
                                  std::string_view message);

// Why a game ends, as its sender sees it.
enum class DxpEnding : char {
  kUnknown = '0',
  kLoss = '1',
  kDraw = '2',
  kWin = '3'
};

std::string DxpGameEnd(DxpEnding ending, bool last_game);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_DXP_MESSAGE_H_
