#ifndef SPAR_LEARNER_STORAGE_FULL_DISK_H_
#define SPAR_LEARNER_STORAGE_FULL_DISK_H_

#include "absl/status/status.h"

namespace spar {

// Adds the way out to a write's failure for want of room, and leaves any other
// status as it is.
absl::Status ExplainFullDisk(absl::Status status);

}  // namespace spar

#endif  // SPAR_LEARNER_STORAGE_FULL_DISK_H_
