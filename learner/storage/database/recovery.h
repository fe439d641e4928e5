#ifndef SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_
#define SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_

#include <cstdint>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "learner/notify.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"

namespace spar::learner {

// Where a snapshot was taken. Its Model::origin says so, from which a lost
// database is made again.
struct Provenance {
  std::string run_id;
  int64_t games = 0;
  int64_t steps = 0;
};

std::string FormatProvenance(const Provenance& made);

// The database that a learner goes on with: from its log, or else from run.db,
// or else a new one. Networks that are in models/ but not in it are added, so
// that none is ever overwritten. Its own files wait for RunDatabase::KeepIn.
absl::StatusOr<std::unique_ptr<RunDatabase>> RecoverDatabase(
    const RunFolder& folder, const Notify& notify);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_
