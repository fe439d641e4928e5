#ifndef SPAR_LEARNER_STORAGE_AUDIT_LOG_H_
#define SPAR_LEARNER_STORAGE_AUDIT_LOG_H_

#include <cstdint>

#include "games/game.h"
#include "learner/storage/audit.h"

namespace spar {

// What the rest of the run folder says of the game log.
struct LogExpectations {
  const Game* game = nullptr;  // Null if the games are not to be replayed.
  int64_t least_games = 0;
  bool may_be_pruned = false;
  bool live = false;
};

// Adds what it finds in the game log to `audit`.
void AuditLog(const Path& dir, const LogExpectations& expected,
              const AuditOptions& options, Audit& audit);

}  // namespace spar

#endif  // SPAR_LEARNER_STORAGE_AUDIT_LOG_H_
