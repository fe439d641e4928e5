#ifndef SPAR_LEARNER_MONITORING_ROLE_METRICS_H_
#define SPAR_LEARNER_MONITORING_ROLE_METRICS_H_

// The metrics that docs/monitoring.md lists.

#include "learner/monitoring/metric_list.h"
#include "proto/service.pb.h"
#include "rpc/worker_counts.h"

namespace spar {

// `threads` is as in --threads.
void AddProcessMetrics(int threads, MetricList& list);
void AddLearnerMetrics(const v1::RunStatus& run, MetricList& list);
void AddActorMetrics(const WorkerCounts& counts, MetricList& list);
void AddEvaluatorMetrics(const WorkerCounts& counts, MetricList& list);

}  // namespace spar

#endif  // SPAR_LEARNER_MONITORING_ROLE_METRICS_H_
