#ifndef SPAR_LEARNER_STORAGE_DATABASE_MATCH_TALLIES_H_
#define SPAR_LEARNER_STORAGE_DATABASE_MATCH_TALLIES_H_

#include <span>

#include "absl/status/status.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/database/sqlite.h"

// The database's table of each closed match's sums, which spares a resume from
// reading every pair that the run has played. Repeats are left out.

namespace spar::learner {

// Adds a row for each match that has none. None may be open.
absl::Status StoreTallies(Sqlite& database);

// Sets the pairs and points of the candidates, which are in order of number.
absl::Status ReadTallies(Sqlite& database, std::span<Candidate> candidates);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_MATCH_TALLIES_H_
