#ifndef SPAR_LEARNER_MONITORING_VERDICT_H_
#define SPAR_LEARNER_MONITORING_VERDICT_H_

#include "proto/service.pb.h"

namespace spar::learner {

// Fills in which role limits the run, and the advice on it, from all else in
// the status.
void DescribeLimit(const v1::Config& config, v1::RunStatus& status);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_VERDICT_H_
