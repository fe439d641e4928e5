#ifndef SPAR_CLI_PLAY_BOARD_H_
#define SPAR_CLI_PLAY_BOARD_H_

#include <span>
#include <string>

#include "games/board_view.h"
#include "games/go/position.h"

// Other names for what State::view does in a terminal.

namespace spar::cli {

inline std::string DrawForPerson(const State& state,
                                 const TerminalStyle& style) {
  return state.view().DrawText(state, style);
}

inline std::string DrawOwners(const go::Rules& rules,
                              std::span<const float> owners) {
  const auto start = go::Position::Start(rules);
  return *start->view().DrawOwners(*start, owners);
}

inline std::string NameOfSide(const State& state, Turn side, Turn person) {
  return state.view().NameSide(state, side, person);
}

inline std::string NameMoveForPerson(const State& state, Move move,
                                     Turn person) {
  return state.view().NameMove(state, move, person);
}

}  // namespace spar::cli

#endif  // SPAR_CLI_PLAY_BOARD_H_
