#ifndef SPAR_LEARNER_STORAGE_DATABASE_DATABASE_FILE_H_
#define SPAR_LEARNER_STORAGE_DATABASE_DATABASE_FILE_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "learner/storage/database/sqlite.h"
#include "learner/storage/file_system.h"
#include "learner/storage/run_folder.h"

// The database on disk. The learner keeps it as a log, with checksums, that no
// other program opens. run.db is a copy for people, replaced whole from time to
// time. So no reader takes a lock or sees half a change, and either file makes
// up for the other.

namespace spar::learner {

// The database as its log has it. A torn last change, left by a crash, is
// dropped.
absl::StatusOr<Sqlite> ReadDatabaseLog(const RunFolder& folder);

// The same or, if that is missing or damaged, as run.db has it.
absl::StatusOr<Sqlite> ReadDatabase(const RunFolder& folder);

// For the learner that holds the run's lock.
class DatabaseWriter {
 public:
  explicit DatabaseWriter(RunFolder folder) : folder_(std::move(folder)) {}

  // Returns once the script, which the database has just run, is on disk.
  absl::Status Commit(const Sqlite& database, std::string_view script);

  // Writes both files afresh.
  absl::Status Publish(const Sqlite& database);
  // Whether the log has changes that run.db lacks.
  bool ahead() const { return appended_bytes_ > 0; }

 private:
  const RunFolder folder_;
  std::unique_ptr<AppendFile> log_;  // Null at first, and after a failure.
  int64_t appended_bytes_ = 0;
  absl::Time next_copy_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_DATABASE_FILE_H_
