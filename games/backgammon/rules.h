#ifndef SPAR_GAMES_BACKGAMMON_RULES_H_
#define SPAR_GAMES_BACKGAMMON_RULES_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/board.h"

namespace spar::backgammon {

inline constexpr int kMaxMatchLength = 99;
// A game that lasts this many plays goes, as a single game, to the side with
// fewer pips. Only players that know nothing get there.
inline constexpr int kMaxPlaysInGame = 2000;

struct Rules {
  // Pardon and Anderson's: the opening roll may be rolled again, and a gammon
  // is saved by bringing all checkers home rather than by bearing one off.
  bool book = false;
  bool cube = false;  // In a match, with the Crawford rule.
  // For money: gammons count only once the cube has been turned.
  bool jacoby = false;
  int match_length = 0;  // The points that win; 0 for one game, for money.

  // Whether these checkers would lose no more than a single game.
  bool SavesGammon(const Side& side) const {
    return book ? Rearmost(side) <= kHomePoints : side[kOff] > 0;
  }
  // 1, 2 or 3.
  int PointsLostBy(const Side& loser) const {
    if (SavesGammon(loser)) return 1;
    return Rearmost(loser) >= Across(kHomePoints) ? 3 : 2;
  }
};

// "backgammon", with the options rules=book, cube=yes, jacoby=yes and match=N
// after commas.
absl::StatusOr<Rules> ParseRules(std::string_view name);
std::string FormatRules(const Rules& rules);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RULES_H_
