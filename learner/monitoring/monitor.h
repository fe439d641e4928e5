#ifndef SPAR_LEARNER_MONITORING_MONITOR_H_
#define SPAR_LEARNER_MONITORING_MONITOR_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "proto/service.pb.h"
#include "rpc/worker_counts.h"

namespace spar::learner {

class MetricList;
class MetricsServer;
class RunRecorder;

// The learner's share of the metrics that docs/monitoring.md lists.
void AddLearnerMetrics(const v1::RunStatus& run, MetricList& list);

struct MonitorOptions {
  std::string metrics;  // HOST:PORT, or empty for no metrics.
  int threads = 1;
  std::function<void(std::string_view)> log = [](std::string_view) {};

  // The roles that this process has. A learner gives its status, from any
  // thread, and the folder that it has locked.
  std::function<v1::RunStatus()> learner = nullptr;
  Path run_dir = {};
  std::shared_ptr<const rpc::WorkerCounts> actor = nullptr;
  std::shared_ptr<const rpc::WorkerCounts> evaluator = nullptr;
  std::shared_ptr<const rpc::WorkerCounts> trainer = nullptr;
};

// Shows a process to Prometheus, and its run to TensorBoard, for as long as it
// exists.
class Monitor {
 public:
  static absl::StatusOr<std::unique_ptr<Monitor>> Start(
      const MonitorOptions& options);
  ~Monitor();

 private:
  Monitor();

  std::unique_ptr<MetricsServer> server_;
  std::unique_ptr<RunRecorder> recorder_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_MONITOR_H_
