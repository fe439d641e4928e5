#ifndef SPAR_LEARNER_STORAGE_DATABASE_SCHEMA_H_
#define SPAR_LEARNER_STORAGE_DATABASE_SCHEMA_H_

#include "absl/status/status.h"
#include "learner/storage/database/sqlite.h"

// The tables of the run database, which docs/formats.md describes.

namespace spar::learner {

absl::Status CreateSchema(Sqlite& database);

// Brings a stored database up to the present version, in memory. Refuses one of
// a later version.
absl::Status MigrateSchema(Sqlite& database);

// A table that is missing or changed is kDataLoss.
absl::Status CheckSchema(Sqlite& database);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_SCHEMA_H_
