#ifndef SPAR_GAMES_GO_RECORDS_SGF_READER_H_
#define SPAR_GAMES_GO_RECORDS_SGF_READER_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/formats/sgf.h"
#include "games/go/rules.h"
#include "games/record.h"

namespace spar::go {

inline constexpr int kMaxRecordMoves = 10'000;

// The points that White gets for the handicap of a recorded game. A record's
// rules have them in their komi.
struct HandicapAward {
  std::optional<HandicapBonus> bonus;  // Absent if the file names no rules.
  int points = 0;
};

HandicapAward AwardOf(const Record& record);

// Reads and checks the main line of a game of Go. Where the header leaves ko or
// suicide open, the game gets the strictest rules under which it is legal.
absl::StatusOr<Record> ReadSgf(std::string_view file, const SgfGame& game,
                               const RecordOptions& options);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SGF_READER_H_
