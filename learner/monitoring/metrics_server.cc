#include "learner/monitoring/metrics_server.h"

#include <algorithm>
#include <csignal>
#include <exception>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "base/host.h"
#include "prometheus/exposer.h"

namespace spar::learner {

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

namespace {

class Collector : public prometheus::Collectable {
 public:
  explicit Collector(MetricsServer::Source source)
      : source_(std::move(source)) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    MetricList list;
    source_(list);
    return std::move(list).Take();
  }

 private:
  const MetricsServer::Source source_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<MetricsServer>> MetricsServer::Start(
    std::string_view address, Source source) {
  // CivetWeb ignores SIGPIPE, which the programs that we start would inherit.
  struct sigaction on_pipe = {};
  sigaction(SIGPIPE, nullptr, &on_pipe);
  const absl::Cleanup restore = [&] { sigaction(SIGPIPE, &on_pipe, nullptr); };

  auto server = absl::WrapUnique(new MetricsServer());
  try {
    // A client that goes silent holds a thread until it times out.
    server->exposer_ =
        std::make_unique<prometheus::Exposer>(std::vector<std::string>{
            "listening_ports", std::string(address), "num_threads", "4",
            "request_timeout_ms", "3000"});
  } catch (const std::exception&) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot serve metrics on ", address));
  }
  server->collectable_ = std::make_shared<Collector>(std::move(source));
  server->exposer_->RegisterCollectable(server->collectable_);
  HostPort bound = HostPort::Parse(address).value_or(HostPort());
  bound.port = server->exposer_->GetListeningPorts().front();
  server->url_ = absl::StrCat("http://", bound.ToString(), "/metrics");
  return server;
}

MetricsServer::~MetricsServer() = default;

}  // namespace spar::learner
