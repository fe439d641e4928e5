#include "net/backends/cpu/mlp.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "net/training/backprop/matrix.h"
#include "net/training/backprop/sparse.h"

namespace spar::net::cpu {
namespace {

using backprop::Buffer;
using backprop::Matrix;
using backprop::ViewOf;

// Positions that go through all the layers together, and stay in the cache.
constexpr int kGroup = 48;

struct Layer {
  Layer(const Model& model, const std::string& name)
      : bias(model.tensors.at(name + "_bias").values) {
    const Matrix stored =
        ViewOf(model.tensors.at(name).values, static_cast<int>(bias.size()));
    weights = backprop::NewSparseFactor(stored.rows, stored.columns);
    Copy(stored, weights);
  }

  std::vector<float> bias;
  Buffer weights;
};

struct Weights {
  Encoding encoding;
  std::vector<Layer> layers = {};
  std::optional<Layer> policy = std::nullopt;
};

class Mlp final : public Network {
 public:
  explicit Mlp(std::shared_ptr<const Weights> weights)
      : weights_(std::move(weights)) {}

  std::unique_ptr<Backend> NewBackend() const override;
  std::string backend_name() const override { return "dense"; }
  std::string precision() const override { return "float32"; }

  const std::shared_ptr<const Weights>& weights() const { return weights_; }

 private:
  std::shared_ptr<const Weights> weights_;
};

class MlpBackend final : public Backend, Evaluator {
 public:
  explicit MlpBackend(std::shared_ptr<const Weights> weights)
      : weights_(std::move(weights)),
        inputs_(kGroup, MlpInputs(weights_->encoding)),
        differences_(kGroup, inputs_.columns),
        logits_(weights_->encoding.policy_size()) {
    const std::vector<Layer>& layers = weights_->layers;
    for (size_t i = 0; i + 1 < layers.size(); ++i)
      hidden_.push_back(
          backprop::NewSparseFactor(kGroup, layers[i].weights.columns));
  }

  // The positions after the plays of one roll differ in few inputs, so the
  // first layer works on the differences.
  absl::Status Submit(const Inputs& inputs, const Outputs& outputs) override {
    const auto& [encoding, layers, policy] = *weights_;
    for (int first = 0; first < inputs.count; first += kGroup) {
      const int count = std::min(kGroup, inputs.count - first);
      const auto part = [&](auto values, size_t each) {
        return values.subspan(first * each, count * each);
      };
      const auto rows = [&](std::span<float> values, int each) {
        return ViewOf(part(values, each), each);
      };
      Matrix x = differences_.Rows(0, count);
      Differences(
          FlattenInputs(encoding, part(inputs.points, encoding.points()),
                        part(inputs.globals, encoding.globals), inputs_),
          x);
      for (size_t i = 0; i < layers.size(); ++i) {
        const bool hidden = i < hidden_.size();
        sparse_.Assign(x);
        if (policy && i == 1) {
          Multiply(sparse_, policy->weights,
                   rows(outputs.policy, encoding.policy_size()),
                   {.bias = policy->bias.data()});
        }
        x = hidden ? hidden_[i].Rows(0, count)
                   : rows(outputs.outcomes, encoding.outcomes);
        Multiply(sparse_, layers[i].weights, x,
                 {.bias = layers[i].bias.data(),
                  .running = i == 0,
                  .rectified = hidden});
      }
    }
    return absl::OkStatus();
  }

  bool TakeWeights(const Network& network) override {
    const auto* next = dynamic_cast<const Mlp*>(&network);
    const auto width = [](const Layer& layer) { return layer.bias.size(); };
    if (next == nullptr ||
        !std::ranges::equal(next->weights()->layers, weights_->layers, {},
                            width, width))
      return false;
    weights_ = next->weights();
    return true;
  }

  // Slow, but so an NNUE has the same search in either precision.
  Evaluator* evaluator() override { return weights_->policy ? this : nullptr; }

 private:
  void Evaluate(int /*side*/, std::span<const PointBits> points,
                std::span<const float> globals,
                std::span<float> outcomes) override {
    Submit({1, points, globals}, {logits_, outcomes, {}, {}}).IgnoreError();
  }
  float PolicyLogit(int index) const override { return logits_[index]; }

  std::shared_ptr<const Weights> weights_;
  Buffer inputs_;
  Buffer differences_;
  std::vector<float> logits_;
  std::vector<Buffer> hidden_;
  backprop::SparseMatrix sparse_;
};

std::unique_ptr<Backend> Mlp::NewBackend() const {
  return std::make_unique<MlpBackend>(weights_);
}

}  // namespace

std::shared_ptr<const Network> MakeMlp(const Model& model) {
  Weights weights = {model.encoding};
  for (int i = 0; i < model.architecture.blocks; ++i)
    weights.layers.emplace_back(model, HiddenLayerName(i));
  weights.layers.emplace_back(model, "value.outcomes");
  if (model.architecture.nnue) weights.policy.emplace(model, kNnuePolicy);
  return std::make_shared<Mlp>(std::make_shared<Weights>(std::move(weights)));
}

}  // namespace spar::net::cpu
