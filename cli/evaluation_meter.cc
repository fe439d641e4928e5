#include "cli/evaluation_meter.h"

#include <utility>

#include "absl/strings/str_format.h"

namespace spar::cli {
namespace {

class MeteredBackend final : public net::Backend, net::Evaluator {
 public:
  MeteredBackend(std::unique_ptr<net::Backend> backend, EvaluationMeter& meter)
      : backend_(std::move(backend)),
        evaluator_(backend_->evaluator()),
        meter_(meter) {}
  ~MeteredBackend() override { CountSingles(); }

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
  net::Evaluator* evaluator() override {
    return evaluator_ != nullptr ? this : nullptr;
  }

 private:
  // These take less time than it would to read the clock or to tell the meter.
  void Evaluate(int side, std::span<const PointBits> points,
                std::span<const float> globals,
                std::span<float> outcomes) override {
    constexpr int kSinglesAtOnce = 1024;
    if (++singles_ == kSinglesAtOnce) CountSingles();
    evaluator_->Evaluate(side, points, globals, outcomes);
  }
  float PolicyLogit(int index) const override {
    return evaluator_->PolicyLogit(index);
  }
  void CountSingles() {
    meter_.evaluations += singles_;
    meter_.batches += std::exchange(singles_, 0);
  }

  std::unique_ptr<net::Backend> backend_;
  net::Evaluator* evaluator_;
  EvaluationMeter& meter_;
  int singles_ = 0;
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
