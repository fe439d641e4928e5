#include "cli/evaluation_meter.h"

#include <utility>

#include "absl/strings/str_format.h"

namespace spar::cli {
namespace {

class MeteredBackend final : public net::Backend {
 public:
  MeteredBackend(std::unique_ptr<net::Backend> backend, EvaluationMeter& meter)
      : backend_(std::move(backend)), meter_(meter) {}

  absl::Status Submit(const net::Inputs& inputs,
                      const net::Outputs& outputs) override {
    const double start = meter_.clock();
    absl::Status status = backend_->Submit(inputs, outputs);
    meter_.seconds += meter_.clock() - start;
    meter_.evaluations += inputs.count;
    ++meter_.batches;
    return status;
  }
  absl::Status Collect() override { return backend_->Collect(); }

 private:
  std::unique_ptr<net::Backend> backend_;
  EvaluationMeter& meter_;
};

class MeteredNetwork final : public net::Network {
 public:
  MeteredNetwork(std::shared_ptr<const net::Network> network,
                 EvaluationMeter& meter)
      : network_(std::move(network)), meter_(meter) {}

  std::unique_ptr<net::Backend> NewBackend() const override {
    return std::make_unique<MeteredBackend>(network_->NewBackend(), meter_);
  }
  std::string backend_name() const override { return network_->backend_name(); }
  std::string precision() const override { return network_->precision(); }
  std::string device() const override { return network_->device(); }
  bool asynchronous() const override { return network_->asynchronous(); }

 private:
  std::shared_ptr<const net::Network> network_;
  EvaluationMeter& meter_;
};

}  // namespace

std::shared_ptr<const net::Network> EvaluationMeter::Watch(
    std::shared_ptr<const net::Network> network) {
  return std::make_shared<MeteredNetwork>(std::move(network), *this);
}

std::string EvaluationMeter::Describe(absl::Duration elapsed) const {
  if (batches == 0) return "";
  const auto count = static_cast<double>(evaluations);
  return absl::StrFormat("%.0f evaluations a second, in batches of %.1f",
                         count / absl::ToDoubleSeconds(elapsed),
                         count / static_cast<double>(batches));
}

}  // namespace spar::cli
