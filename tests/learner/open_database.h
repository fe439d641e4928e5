#ifndef SPAR_TESTS_LEARNER_OPEN_DATABASE_H_
#define SPAR_TESTS_LEARNER_OPEN_DATABASE_H_

#include <memory>

#include "learner/storage/database/recovery.h"
#include "tests/support/status.h"

namespace spar::learner {

// The folder's database, as a learner has it.
inline std::unique_ptr<RunDatabase> OpenDatabaseIn(const RunFolder& folder) {
  Must(folder.Tidy());
  auto database = Must(RecoverDatabase(folder, [](std::string_view) {}));
  Must(database->KeepIn(folder));
  return database;
}

}  // namespace spar::learner

#endif  // SPAR_TESTS_LEARNER_OPEN_DATABASE_H_
