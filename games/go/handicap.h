#ifndef SPAR_GAMES_GO_HANDICAP_H_
#define SPAR_GAMES_GO_HANDICAP_H_

#include <cstdint>
#include <vector>

#include "games/game.h"
#include "games/go/rules.h"

namespace spar::go {

// On fixed points it is 9, but 4 on 7 lines and on even sizes, and 0 below 7.
int MaxHandicap(int size, Placement placement);

// The points of the rules' handicap, which must not be free.
std::vector<Move> HandicapPoints(const Rules& rules);

// The points that White gets for a handicap of N stones under area scoring.
enum class HandicapBonus : uint8_t { kNone, kAllButOne, kAll };

// Fewer than two stones are no handicap.
int BonusPoints(HandicapBonus bonus, int stones);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_HANDICAP_H_
