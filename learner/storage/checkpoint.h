#ifndef SPAR_LEARNER_STORAGE_CHECKPOINT_H_
#define SPAR_LEARNER_STORAGE_CHECKPOINT_H_

#include <optional>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "learner/storage/run_folder.h"
#include "proto/storage.pb.h"

namespace spar::learner {

// Replaces the file atomically.
absl::Status WriteCheckpoint(const Path& path, v1::Checkpoint checkpoint);

// Nothing if there is no such file. Damage is kDataLoss.
absl::StatusOr<std::optional<v1::Checkpoint>> ReadCheckpoint(const Path& path);

// Whether the run's last learner went on to its limit.
bool IsFinished(const RunFolder& folder);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_CHECKPOINT_H_
