#ifndef SPAR_MONITOR_ROLE_METRICS_H_
#define SPAR_MONITOR_ROLE_METRICS_H_

// The metrics that docs/monitoring.md lists.

#include "monitor/metric_list.h"
#include "proto/service.pb.h"
#include "proto/worker_counts.h"

namespace spar {

// `threads` is as in --threads.
void AddProcessMetrics(int threads, MetricList& list);
void AddLearnerMetrics(const v1::RunStatus& run, MetricList& list);
void AddActorMetrics(const WorkerCounts& counts, MetricList& list);
void AddEvaluatorMetrics(const WorkerCounts& counts, MetricList& list);

}  // namespace spar

#endif  // SPAR_MONITOR_ROLE_METRICS_H_
