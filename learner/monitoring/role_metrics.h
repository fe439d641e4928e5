#ifndef SPAR_LEARNER_MONITORING_ROLE_METRICS_H_
#define SPAR_LEARNER_MONITORING_ROLE_METRICS_H_

#include "learner/monitoring/metrics_server.h"
#include "proto/service.pb.h"
#include "rpc/worker_counts.h"

// The metrics that docs/monitoring.md lists.

namespace spar::learner {

// `threads` is as in --threads.
void AddProcessMetrics(int threads, MetricList& list);
void AddLearnerMetrics(const v1::RunStatus& run, MetricList& list);
void AddActorMetrics(const rpc::WorkerCounts& counts, MetricList& list);
void AddEvaluatorMetrics(const rpc::WorkerCounts& counts, MetricList& list);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_ROLE_METRICS_H_
