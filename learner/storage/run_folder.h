#ifndef SPAR_LEARNER_STORAGE_RUN_FOLDER_H_
#define SPAR_LEARNER_STORAGE_RUN_FOLDER_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"

namespace spar::learner {

// Where things are in a run folder.
struct RunFolder {
  Path dir;

  Path config() const { return dir / "config.txtpb"; }
  Path games() const { return dir / "games"; }
  Path model(int64_t number) const;
  Path best() const { return dir / "best.safetensors"; }
  Path checkpoint() const { return dir / "checkpoint" / "state"; }
  Path database() const { return dir / "run.db"; }
  Path database_log() const { return dir / "checkpoint" / "ledger"; }
  // The config file that the user last gave, as it was then.
  Path config_source() const { return dir / "checkpoint" / "source.txtpb"; }
  Path lock() const { return dir / "lock"; }
  Path address() const { return dir / "address"; }

  bool HoldsRun() const;
  // The numbers of the networks that have files, in order.
  absl::StatusOr<std::vector<int64_t>> ListModels() const;

  // Makes the folder. Refuses one that holds something other than a run.
  absl::Status Make() const;
  // Makes its subfolders, and clears away files that a crash left half written.
  // It needs the run's lock.
  absl::Status Tidy() const;
};

// What a comparison draws, in the folder that holds its runs.
inline constexpr const char* kPlotOfRuns = "compare.svg";

// The runs that are right inside a folder, in order of name.
std::vector<RunFolder> RunsIn(const Path& folder);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_RUN_FOLDER_H_
