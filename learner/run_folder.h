#ifndef SPAR_LEARNER_RUN_FOLDER_H_
#define SPAR_LEARNER_RUN_FOLDER_H_

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace spar {

// Where things are in a run folder.
struct RunFolder {
  Path dir;

  Path config() const { return dir / "config.txtpb"; }
  Path games() const { return dir / "games"; }
  Path model(int64_t number) const;
  Path best() const { return dir / "best.safetensors"; }
  Path checkpoint() const { return dir / "checkpoint" / "state"; }
  Path ledger() const { return dir / "run.db"; }
  Path address() const { return dir / "address"; }

  bool HoldsRun() const;
  // Whether a learner has it locked.
  bool IsLive() const;
};

// The sole right to write a run folder. It ends with the process, however that
// ends.
class RunLock {
 public:
  // Makes the folder and its subfolders if need be, and clears away files that
  // a crash left half written. Refuses a folder that a learner has locked, or
  // that holds something other than a run.
  static absl::StatusOr<std::unique_ptr<RunLock>> Take(const RunFolder& folder);

  RunLock(const RunLock&) = delete;
  RunLock& operator=(const RunLock&) = delete;
  ~RunLock();

 private:
  explicit RunLock(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace spar

#endif  // SPAR_LEARNER_RUN_FOLDER_H_
