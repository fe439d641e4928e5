#ifndef SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_
#define SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_

#include <memory>

#include "absl/status/statusor.h"
#include "learner/notify.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"

namespace spar::learner {

// The database that a learner goes on with: from its log, or else from run.db,
// or else a new one. Networks that are in models/ but not in it are added, so
// that none is ever overwritten. Its own files wait for RunDatabase::KeepIn.
absl::StatusOr<std::unique_ptr<RunDatabase>> RecoverDatabase(
    const RunFolder& folder, const Notify& notify);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_
