#ifndef SPAR_GAMES_GO_RECORDS_RECORD_COUNT_H_
#define SPAR_GAMES_GO_RECORDS_RECORD_COUNT_H_

#include <array>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "games/record.h"

namespace spar::go {

// How a recorded game stands at its end. Scores are Black's lead, komi
// included.
struct RecordCount {
  int passes = 0;                    // That the file holds.
  std::array<int, 2> captures = {};  // The stones taken by Black and by White.
  int handicap_points = 0;           // White's, within the game's komi.
  float score = 0;  // By the game's rules, with nothing lifted.
  std::vector<Move> dead;
  float area = 0;  // This and the next are counted without the dead.
  float territory = 0;
};

// The record must be of Go. Each point of `dead` stands for its whole chain.
absl::StatusOr<RecordCount> CountRecord(const Record& record,
                                        std::span<const Move> dead);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_RECORD_COUNT_H_
