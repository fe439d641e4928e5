#include "learner/monitoring/metric_list.h"

#include <algorithm>

namespace spar {

void MetricList::Counter(std::string_view name, std::string_view help,
                         double value, Labels labels) {
  Add(prometheus::MetricType::Counter, name, help, std::move(labels))
      .counter.value = value;
}

void MetricList::Gauge(std::string_view name, std::string_view help,
                       double value, Labels labels) {
  Add(prometheus::MetricType::Gauge, name, help, std::move(labels))
      .gauge.value = value;
}

prometheus::ClientMetric& MetricList::Add(prometheus::MetricType type,
                                          std::string_view name,
                                          std::string_view help,
                                          Labels labels) {
  auto family =
      std::ranges::find(families_, name, &prometheus::MetricFamily::name);
  if (family == families_.end()) {
    family = families_.insert(family, {.name = std::string(name),
                                       .help = std::string(help),
                                       .type = type,
                                       .metric = {}});
  }
  prometheus::ClientMetric& sample = family->metric.emplace_back();
  sample.label = std::move(labels);
  return sample;
}

}  // namespace spar
