#ifndef SPAR_GAMES_BACKGAMMON_RULED_OUT_H_
#define SPAR_GAMES_BACKGAMMON_RULED_OUT_H_

#include <array>
#include <cstdint>

#include "games/backgammon/board.h"
#include "games/backgammon/rules.h"
#include "games/game.h"

namespace spar::backgammon {

// A number of turns in a race: `extra`, and so much for each checker by its
// place, over `per_turn` and rounded up.
struct TurnCount {
  std::array<uint8_t, kBar + 1> per_checker = {};
  int extra = 0;
  int per_turn = 1;
};

// The turns that a side takes to get somewhere, once nothing can hit or block
// it: with the best dice and plays, and with the worst. Neither holds for a
// side that is there already, for which the fewest may be 0.
struct Journey {
  TurnCount fewest;
  TurnCount most;
};

// What a side goes through, in order, on its way to win.
struct Journeys {
  Journey escape;  // From the other side's home.
  Journey save;    // The gammon.
  Journey finish;
};

const Journeys& JourneysUnder(const Rules& rules);

// Outcomes of the side on roll, before it rolls, to which no dice and no legal
// plays lead. While there is contact, it finds only the gammons and backgammons
// that a checker borne off has saved. export/onnx/backgammon.cc does the same
// in a graph.
OutcomeSet RuledOutAt(const Rules& rules, const Board& board);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RULED_OUT_H_
