#ifndef SPAR_LEARNER_STORAGE_AUDIT_H_
#define SPAR_LEARNER_STORAGE_AUDIT_H_

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "learner/notify.h"
#include "learner/storage/run_folder.h"

namespace spar::learner {

// What a check of a run folder found. Each line names its file.
struct Audit {
  // Whatever is damaged, missing or at odds with the rest.
  std::vector<std::string> problems;
  // What a crash or a retention limit leaves behind, and does no harm.
  std::vector<std::string> notes;

  // Of what was found and checked.
  int64_t games = 0;
  int64_t positions = 0;
  int64_t segments = 0;
  int64_t models = 0;
  // From before the first segment that is left.
  int64_t deleted_games = 0;
};

struct AuditOptions {
  bool replay_games = true;  // Against the rules, which takes most of the time.
  Notify progress = [](std::string_view) {};
  std::stop_token stop = {};
};

// Reads all of a run folder, in which a learner may be at work. It fails only
// if that is no run folder, or when it is stopped.
absl::StatusOr<Audit> AuditRun(const RunFolder& folder,
                               const AuditOptions& options);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_AUDIT_H_
