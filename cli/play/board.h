#ifndef SPAR_CLI_PLAY_BOARD_H_
#define SPAR_CLI_PLAY_BOARD_H_

#include <optional>
#include <span>
#include <string>

#include "games/game.h"
#include "games/go/rules.h"

namespace spar::cli {

struct BoardView {
  Turn person = Turn::kFirst;  // Who sits at the bottom.
  std::optional<Move> last_move = std::nullopt;
  bool colour = false;  // ANSI colours and round pieces, in place of letters.
};

// The board for a person at a terminal, with every name that a move needs.
std::string DrawForPerson(const State& state, const BoardView& view);

// A board of Go with each point's likely owner, from 1 for Black to -1.
std::string DrawOwners(const go::Rules& rules, std::span<const float> owners);

// "Black" or "White", or in backgammon "X" for the person and "O".
std::string NameOfSide(const State& state, Turn side, Turn person);

// A legal move, with backgammon's points numbered as on the person's board.
std::string NameMoveForPerson(const State& state, Move move, Turn person);

}  // namespace spar::cli

#endif  // SPAR_CLI_PLAY_BOARD_H_
