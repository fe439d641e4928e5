#include "net/backends/cpu/mlp.h"

#include <algorithm>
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

using Layers = std::shared_ptr<const std::vector<Layer>>;

class Mlp final : public Network {
 public:
  explicit Mlp(Layers layers) : layers_(std::move(layers)) {}

  std::unique_ptr<Backend> NewBackend() const override;
  std::string backend_name() const override { return "dense"; }
  std::string precision() const override { return "float32"; }

  const Layers& layers() const { return layers_; }

 private:
  Layers layers_;
};

class MlpBackend final : public Backend {
 public:
  explicit MlpBackend(Layers layers)
      : layers_(std::move(layers)),
        differences_(kGroup, layers_->front().weights.rows) {
    for (size_t i = 0; i + 1 < layers_->size(); ++i)
      hidden_.push_back(
          backprop::NewSparseFactor(kGroup, (*layers_)[i].weights.columns));
  }

  // The positions after the plays of one roll differ in few inputs, so the
  // first layer works on the differences.
  absl::Status Submit(const Inputs& inputs, const Outputs& outputs) override {
    const Matrix in = ViewOf(inputs.globals, differences_.columns);
    const Matrix out =
        ViewOf(outputs.outcomes, layers_->back().weights.columns);
    for (int first = 0; first < inputs.count; first += kGroup) {
      const int count = std::min(kGroup, inputs.count - first);
      Matrix x = differences_.Rows(0, count);
      Differences(in.Rows(first, count), x);
      for (size_t i = 0; i < layers_->size(); ++i) {
        const Layer& layer = (*layers_)[i];
        const bool hidden = i < hidden_.size();
        sparse_.Assign(x);
        x = hidden ? hidden_[i].Rows(0, count) : out.Rows(first, count);
        Multiply(sparse_, layer.weights, x,
                 {.bias = layer.bias.data(),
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
        !std::ranges::equal(*next->layers(), *layers_, {}, width, width))
      return false;
    layers_ = next->layers();
    return true;
  }

 private:
  Layers layers_;
  Buffer differences_;
  std::vector<Buffer> hidden_;
  backprop::SparseMatrix sparse_;
};

std::unique_ptr<Backend> Mlp::NewBackend() const {
  return std::make_unique<MlpBackend>(layers_);
}

}  // namespace

std::shared_ptr<const Network> MakeMlp(const Model& model) {
  auto layers = std::make_shared<std::vector<Layer>>();
  for (int i = 0; i < model.architecture.blocks; ++i)
    layers->emplace_back(model, HiddenLayerName(i));
  layers->emplace_back(model, "value.outcomes");
  return std::make_shared<Mlp>(std::move(layers));
}

}  // namespace spar::net::cpu
