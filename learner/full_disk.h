#ifndef SPAR_LEARNER_FULL_DISK_H_
#define SPAR_LEARNER_FULL_DISK_H_

#include "absl/status/status.h"

namespace spar {

// Whether a write that fails with this errno failed for want of room.
bool MeansNoRoom(int error);

// Adds the way out to such a failure, and leaves any other status as it is.
absl::Status ExplainFullDisk(absl::Status status);

}  // namespace spar

#endif  // SPAR_LEARNER_FULL_DISK_H_
