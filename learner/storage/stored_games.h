#ifndef SPAR_LEARNER_STORAGE_STORED_GAMES_H_
#define SPAR_LEARNER_STORAGE_STORED_GAMES_H_

#include <cstdint>
#include <functional>

#include "absl/status/status.h"
#include "learner/notify.h"
#include "learner/storage/file_system.h"
#include "proto/record.pb.h"

namespace spar::learner {

enum class GameOrder : uint8_t { kOldestFirst, kLatestFirst };

// Returns whether to go on. `number` counts the run's games from 1.
using GameVisitor = std::function<bool(int64_t number, const v1::GameRecord&)>;

// Visits the games of the log in `dir`, at a cost that goes with the games
// visited. Damaged records, and segments that the disk cannot read, are skipped
// and told to `notify`.
//
// It changes nothing, and a learner may be writing: so a torn end of the last
// segment counts as no damage.
absl::Status ReadStoredGames(FileSystem& files, const Path& dir,
                             GameOrder order, const Notify& notify,
                             const GameVisitor& visit);

// The same, oldest first, from the game of that number or the next that is
// left.
absl::Status ReadStoredGamesFrom(FileSystem& files, const Path& dir,
                                 int64_t first, const Notify& notify,
                                 const GameVisitor& visit);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_STORED_GAMES_H_
