#ifndef SPAR_GAMES_DRAUGHTS_PDN_GAME_TYPE_H_
#define SPAR_GAMES_DRAUGHTS_PDN_GAME_TYPE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/draughts/rules.h"
#include "games/record.h"

namespace spar::draughts {

// The GameType tag of these rules. PDN has no number for the losing game, which
// is English draughts with a Variant tag.
std::vector<Tag> GameTypeTags(const Rules& rules);

// The rules that the values of those two tags name, either of which may be
// empty. Null if they name none, and an error if Spar does not play them.
absl::StatusOr<const Rules*> RulesOfGameType(std::string_view game_type,
                                             std::string_view variant);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_PDN_GAME_TYPE_H_
