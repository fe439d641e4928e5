#include "learner/monitoring/monitor.h"

#include "absl/memory/memory.h"
#include "base/status.h"
#include "learner/monitoring/metrics_server.h"
#include "learner/monitoring/role_metrics.h"
#include "learner/monitoring/run_recorder.h"

namespace spar::learner {

Monitor::Monitor() = default;
Monitor::~Monitor() = default;

absl::StatusOr<std::unique_ptr<Monitor>> Monitor::Start(
    const MonitorOptions& options) {
  auto monitor = absl::WrapUnique(new Monitor());
  if (!options.metrics.empty()) {
    const auto collect = [options](MetricList& list) {
      AddProcessMetrics(options.threads, list);
      if (options.learner) AddLearnerMetrics(options.learner(), list);
      if (options.actor) AddActorMetrics(*options.actor, list);
      if (options.evaluator) AddEvaluatorMetrics(*options.evaluator, list);
    };
    SPAR_ASSIGN_OR_RETURN(monitor->server_,
                          MetricsServer::Start(options.metrics, collect));
    options.log("metrics at " + monitor->server_->url());
  }
  if (options.learner) {
    monitor->recorder_ = std::make_unique<RunRecorder>(
        options.run_dir / "tensorboard", options.learner, options.log);
  }
  return monitor;
}

}  // namespace spar::learner
