#ifndef SPAR_TESTS_GAMES_BACKGAMMON_BOARDS_H_
#define SPAR_TESTS_GAMES_BACKGAMMON_BOARDS_H_

#include <map>

#include "games/backgammon/board.h"
#include "games/backgammon/ids.h"
#include "tests/support/status.h"

namespace spar::backgammon {

using Men = std::map<int, int>;  // By place. The rest are borne off.

inline Board BoardOf(const Men& own, const Men& enemy) {
  Board board = {.own = {}, .enemy = {}};
  for (const auto [place, men] : own) board.own[place] = men;
  for (const auto [place, men] : enemy) board.enemy[place] = men;
  return Must(Completed(board));
}

}  // namespace spar::backgammon

#endif  // SPAR_TESTS_GAMES_BACKGAMMON_BOARDS_H_
