#ifndef SPAR_LEARNER_MONITORING_STALL_H_
#define SPAR_LEARNER_MONITORING_STALL_H_

#include <optional>
#include <span>

#include "absl/status/status.h"
#include "learner/storage/database/candidate.h"
#include "learner/storage/database/run_database.h"
#include "proto/service.pb.h"

namespace spar::learner {

// Fills in the status's stall, if the run has gone long without a promotion.
// The status must have its seconds, games, steps and losses already; the
// database's metrics say what those were before. Only a learner knows whether
// it `has_evaluator`.
absl::Status DescribeStall(const v1::GateConfig& gate,
                           std::span<const Candidate> candidates,
                           std::optional<bool> has_evaluator,
                           RunDatabase& database, v1::RunStatus& status);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_STALL_H_
