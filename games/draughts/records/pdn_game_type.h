#ifndef SPAR_GAMES_DRAUGHTS_RECORDS_PDN_GAME_TYPE_H_
#define SPAR_GAMES_DRAUGHTS_RECORDS_PDN_GAME_TYPE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "games/draughts/records/pdn_parser.h"
#include "games/draughts/rules.h"
#include "games/record.h"

namespace spar::draughts {

// The GameType tag of these rules. PDN has no number for the losing game, which
// is English draughts with a Variant tag.
std::vector<Tag> GameTypeTags(const Rules& rules, bool algebraic);

// The rules that those two tags name. Null if they name none, and an error if
// Spar does not play them.
absl::StatusOr<const Rules*> RulesOfGameType(const PdnGame& pdn);

bool IsAlgebraic(const PdnGame& pdn);

// Whether its squares are named from Black's side, so that the first player
// sits at a1, as in PlayStrategy's English draughts. In a FEN that player is W.
bool IsTurned(const PdnGame& pdn, const Game& game);

// An algebraic move as it is written from the other side of a board of 8x8.
std::string TurnMove(std::string move);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_RECORDS_PDN_GAME_TYPE_H_
