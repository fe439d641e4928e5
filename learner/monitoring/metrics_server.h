#ifndef SPAR_LEARNER_MONITORING_METRICS_SERVER_H_
#define SPAR_LEARNER_MONITORING_METRICS_SERVER_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "prometheus/metric_family.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace spar::learner {

// The answer to one scrape. Samples of one name differ in their labels.
class MetricList {
 public:
  using Labels = std::vector<prometheus::ClientMetric::Label>;

  // For a count that never falls, unless to 0 as a process starts.
  void Counter(std::string_view name, std::string_view help, double value,
               Labels labels = {});
  void Gauge(std::string_view name, std::string_view help, double value,
             Labels labels = {});

  std::vector<prometheus::MetricFamily> Take() && {
    return std::move(families_);
  }

 private:
  prometheus::ClientMetric& Add(prometheus::MetricType type,
                                std::string_view name, std::string_view help,
                                Labels labels);

  std::vector<prometheus::MetricFamily> families_;
};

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

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_METRICS_SERVER_H_
