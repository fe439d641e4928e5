#ifndef SPAR_GAMES_GO_RECORDS_SGF_HANDICAP_H_
#define SPAR_GAMES_GO_RECORDS_SGF_HANDICAP_H_

#include <optional>

#include "absl/status/statusor.h"
#include "games/go/handicap.h"
#include "games/go/records/sgf_main_line.h"
#include "games/go/rules.h"
#include "games/record.h"

// The points that White gets for the handicap of a recorded game. A record's
// rules have them in their komi, and its tags tell them apart.

namespace spar::go {

struct HandicapAward {
  std::optional<HandicapBonus> bonus;  // Absent if the file names no rules.
  int points = 0;
};

// Adds the points to the komi of `rules`. `declared` is the file's HA.
absl::StatusOr<HandicapAward> AwardHandicap(std::optional<HandicapBonus> bonus,
                                            int declared,
                                            const SgfStretch& first,
                                            Rules& rules);

void NoteAward(const HandicapAward& award, Record& record);
HandicapAward AwardOf(const Record& record);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SGF_HANDICAP_H_
