#include "net/training/torch/gradient_pass.h"

#include <ATen/ops/tensor.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "net/training/backprop/graph.h"
#include "net/training/backprop/mlp_graph.h"

namespace spar::net {
namespace {

Samples SamplesOf(const TorchTensors& batch) {
  const auto values = [&](const char* name) {
    return batch.contains(name) ? ValuesOf(batch.at(name)) : std::span<float>();
  };
  const at::Tensor& points = batch.at("points");
  return {static_cast<int>(points.size(0)),
          PointsOf(points),
          values("globals"),
          values("policy"),
          values("reply"),
          values("outcomes"),
          values("score"),
          values("ownership")};
}

// The kernels of net/training/backprop.
class WinogradPass final : public GradientPass {
 public:
  WinogradPass(ParameterLayout layout, const Losses& loss_weights)
      : layout_(std::move(layout)), loss_weights_(loss_weights) {}

  at::Tensor Run(const TorchTensors& batch, const at::Tensor& weights,
                 const at::Tensor& gradient, const BlockDone& done) override {
    const Samples samples = SamplesOf(batch);
    backprop::Graph& graph = GraphFor(samples);
    graph.Forward(samples, ValuesOf(weights));
    const Losses losses =
        graph.Backward(samples, loss_weights_, [&](int block) {
          graph.StoreBlock(block, ValuesOf(gradient));
          if (done) done(block);
        });
    graph.StoreRest(ValuesOf(gradient));
    return VectorOf(losses);
  }

  void Measure(const TorchTensors& batch, const at::Tensor& weights,
               const at::Tensor& gradient) override {
    const Samples samples = SamplesOf(batch);
    backprop::Graph& graph = GraphFor(samples);
    graph.Forward(samples, ValuesOf(weights));
    graph.StoreRest(ValuesOf(gradient));
  }

 private:
  backprop::Graph& GraphFor(const Samples& samples) {
    if (!graph_ || graph_->boards() != samples.count)
      graph_.emplace(layout_, samples.count);
    return *graph_;
  }

  ParameterLayout layout_;
  Losses loss_weights_;
  std::optional<backprop::Graph> graph_;
};

class MlpPass final : public GradientPass {
 public:
  MlpPass(const ParameterLayout& layout, const Losses& loss_weights)
      : graph_(layout), loss_weights_(loss_weights) {}

  at::Tensor Run(const TorchTensors& batch, const at::Tensor& weights,
                 const at::Tensor& gradient,
                 const BlockDone& /*done*/) override {
    return VectorOf(graph_.Run(SamplesOf(batch), ValuesOf(weights),
                               loss_weights_, ValuesOf(gradient)));
  }

  // An MLP has no norms.
  void Measure(const TorchTensors& /*batch*/, const at::Tensor& /*weights*/,
               const at::Tensor& /*gradient*/) override {}

 private:
  backprop::MlpGraph graph_;
  Losses loss_weights_;
};

// Times its candidates on the first batch, and keeps the fastest. The first
// candidate must work; any other is dropped if the processor cannot run it.
class FastestPass final : public GradientPass {
 public:
  explicit FastestPass(std::vector<std::unique_ptr<GradientPass>> candidates)
      : passes_(std::move(candidates)) {}

  at::Tensor Run(const TorchTensors& batch, const at::Tensor& weights,
                 const at::Tensor& gradient, const BlockDone& done) override {
    if (passes_.size() > 1) {
      std::vector<Duration> times;
      times.reserve(passes_.size());
      for (const auto& pass : passes_)
        times.push_back(
            BestTime([&] { pass->Run(batch, weights, gradient, nullptr); }));
      std::swap(passes_.front(),
                passes_[std::ranges::min_element(times) - times.begin()]);
      passes_.resize(1);
    }
    return passes_.front()->Run(batch, weights, gradient, done);
  }

  void Measure(const TorchTensors& batch, const at::Tensor& weights,
               const at::Tensor& gradient) override {
    passes_.front()->Measure(batch, weights, gradient);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Duration = Clock::duration;

  static Duration BestTime(absl::FunctionRef<void()> work) {
    constexpr int kTrials = 4;  // The first ones pay for setting up.
    Duration best = Duration::max();
    for (int i = 0; i < kTrials; ++i) {
      const Clock::time_point start = Clock::now();
      if (!RunTorch(work).ok()) return Duration::max();
      best = std::min(best, Clock::now() - start);
    }
    return best;
  }

  std::vector<std::unique_ptr<GradientPass>> passes_;
};

std::vector<GradientMethod> MethodsWorthTiming(const ParameterLayout& layout,
                                               const Device& device) {
  using enum GradientMethod;
  if (layout.architecture().IsMlpFor(layout.encoding()))
    return {device.gpu ? kFloat32 : kSparse};
  if (device.gpu) return {device.gpu->has_bfloat16 ? kBfloat16 : kFloat32};
  if (__builtin_cpu_supports("avx512bf16")) return {kWinograd, kBfloat16};
  return {kWinograd};
}

}  // namespace

at::Tensor VectorOf(const Losses& losses) {
  return at::tensor({losses.policy, losses.reply, losses.value, losses.score,
                     losses.ownership});
}

std::unique_ptr<GradientPass> NewGradientPass(const ParameterLayout& layout,
                                              const TrainerOptions& options,
                                              const Device& device,
                                              GradientMethod method) {
  if (method == GradientMethod::kFastest) {
    std::vector<std::unique_ptr<GradientPass>> candidates;
    for (const GradientMethod candidate : MethodsWorthTiming(layout, device))
      candidates.push_back(NewGradientPass(layout, options, device, candidate));
    return std::make_unique<FastestPass>(std::move(candidates));
  }
  const auto factory = [=]() -> std::unique_ptr<GradientPass> {
    if (method == GradientMethod::kWinograd)
      return std::make_unique<WinogradPass>(layout, options.weights);
    if (method == GradientMethod::kSparse)
      return std::make_unique<MlpPass>(layout, options.weights);
    return NewAutogradPass(
        layout, options.weights, device.tensors(),
        method == GradientMethod::kBfloat16 ? at::kBFloat16 : at::kFloat);
  };
  return NewShardedPass(layout, factory, device.gpu ? 1 : options.threads);
}

}  // namespace spar::net
