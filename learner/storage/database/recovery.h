#ifndef SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_
#define SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "learner/notify.h"
#include "learner/storage/database/run_database.h"
#include "learner/storage/run_folder.h"

namespace spar::learner {

// Where a snapshot was taken, as its Model::origin tells it.
struct Provenance {
  std::string run_id;
  int64_t games = 0;
  int64_t steps = 0;
};

inline std::string FormatProvenance(const Provenance& made) {
  return absl::StrFormat("run %s after %d games and %d steps", made.run_id,
                         made.games, made.steps);
}

inline std::optional<Provenance> ParseProvenance(std::string_view origin) {
  const std::vector<std::string> words = absl::StrSplit(origin, ' ');
  Provenance made;
  if (words.size() != 8 || !absl::SimpleAtoi(words[3], &made.games) ||
      !absl::SimpleAtoi(words[6], &made.steps))
    return std::nullopt;
  made.run_id = words[1];
  return made;
}

// The database that a learner goes on with: from its log, or else from run.db,
// or else a new one. Networks that are in models/ but not in it are added, so
// that none is ever overwritten. Its own files wait for Database::KeepIn.
absl::StatusOr<std::unique_ptr<RunDatabase>> RecoverDatabase(
    const RunFolder& folder, const Notify& notify);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_DATABASE_RECOVERY_H_
