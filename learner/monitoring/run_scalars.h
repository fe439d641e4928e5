#ifndef SPAR_LEARNER_MONITORING_RUN_SCALARS_H_
#define SPAR_LEARNER_MONITORING_RUN_SCALARS_H_

#include <vector>

#include "learner/monitoring/event_file.h"
#include "proto/service.pb.h"

namespace spar {

// The points that TensorBoard shows for `now`. Speeds are means since `before`.
// What has not been measured yet is left out, and not drawn as 0.
std::vector<Scalar> RunScalars(const v1::RunStatus& before,
                               const v1::RunStatus& now);

}  // namespace spar

#endif  // SPAR_LEARNER_MONITORING_RUN_SCALARS_H_
