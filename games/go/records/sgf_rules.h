#ifndef SPAR_GAMES_GO_RECORDS_SGF_RULES_H_
#define SPAR_GAMES_GO_RECORDS_SGF_RULES_H_

#include <optional>

#include "absl/status/statusor.h"
#include "games/formats/sgf.h"
#include "games/go/rules.h"
#include "games/record.h"

// What the header of an SGF game says of its rules.

namespace spar::go {

struct StatedRules {
  Rules rules;
  // Where the header leaves it open, so that the moves may show otherwise.
  bool ko_open = false;
  bool suicide_open = false;
  bool handicap_open = false;
  // What the komi has yet to gain for a handicap, if the header says.
  std::optional<HandicapBonus> bonus = std::nullopt;
};

// From SZ, KM, RU and SPAR. The handicap is left to the caller.
absl::StatusOr<StatedRules> ReadSgfRules(const SgfGame& game,
                                         const RecordOptions& options);

// Sets SZ, KM, the nearest RU, and SPAR for whatever those do not tell.
// `plain_handicap` is whether HA and AB tell all of the handicap.
// `bonus` is what the game's handicap earns on top of the komi. It is absent
// where nothing could be taken for a handicap.
void WriteSgfRules(const Rules& rules, bool plain_handicap,
                   std::optional<HandicapBonus> bonus, SgfNode& root);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SGF_RULES_H_
