#ifndef SPAR_LEARNER_SERVICE_ADMISSION_H_
#define SPAR_LEARNER_SERVICE_ADMISSION_H_

#include <string_view>

#include "absl/status/status.h"
#include "proto/service.pb.h"

// What the learner asks of a request before it acts on it. The errors are those
// of service.proto.

namespace spar::learner {

absl::Status CheckCaller(const v1::Caller& caller, std::string_view run_id);

// Bounds the memory that one request's games can take as samples.
absl::Status CheckSubmissionSize(const v1::SubmitGamesRequest& request);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_SERVICE_ADMISSION_H_
