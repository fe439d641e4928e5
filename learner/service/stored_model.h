#ifndef SPAR_LEARNER_SERVICE_STORED_MODEL_H_
#define SPAR_LEARNER_SERVICE_STORED_MODEL_H_

#include "absl/status/statusor.h"
#include "learner/service/model_shelf.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/run_folder.h"

namespace spar {

// Reads a candidate's file, checks it, and lets workers fetch it.
absl::StatusOr<SharedModel> Reshelve(const Candidate& candidate,
                                     const RunFolder& folder,
                                     ModelShelf& shelf);

}  // namespace spar

#endif  // SPAR_LEARNER_SERVICE_STORED_MODEL_H_
