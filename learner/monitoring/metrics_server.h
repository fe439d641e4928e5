#ifndef SPAR_LEARNER_MONITORING_METRICS_SERVER_H_
#define SPAR_LEARNER_MONITORING_METRICS_SERVER_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "learner/monitoring/metric_list.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace spar {

// Answers Prometheus at /metrics, in plain HTTP, for as long as it exists.
class MetricsServer {
 public:
  // Fills the list afresh for each scrape, on one of the server's threads.
  using Source = std::function<void(MetricList&)>;

  // `address` must be HOST:PORT, where port 0 is any free one.
  static absl::StatusOr<std::unique_ptr<MetricsServer>> Start(
      std::string_view address, Source source);
  ~MetricsServer();

  // With the port that it got.
  const std::string& url() const { return url_; }

 private:
  MetricsServer() = default;

  std::shared_ptr<prometheus::Collectable> collectable_;
  std::unique_ptr<prometheus::Exposer> exposer_;
  std::string url_;
};

}  // namespace spar

#endif  // SPAR_LEARNER_MONITORING_METRICS_SERVER_H_
