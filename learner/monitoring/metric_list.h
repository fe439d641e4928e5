#ifndef SPAR_LEARNER_MONITORING_METRIC_LIST_H_
#define SPAR_LEARNER_MONITORING_METRIC_LIST_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "prometheus/metric_family.h"

namespace spar {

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

}  // namespace spar

#endif  // SPAR_LEARNER_MONITORING_METRIC_LIST_H_
