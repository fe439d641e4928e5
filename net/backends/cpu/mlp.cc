#include "net/backends/cpu/mlp.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "net/training/backprop/matrix.h"
#include "net/training/backprop/multiply.h"

namespace spar::net::cpu {
namespace {

using backprop::Buffer;
using backprop::Matrix;

// Positions that go through all the layers together, and stay in the cache.
constexpr int kGroup = 48;

Matrix ViewOf(std::span<const float> values, int columns) {
  return {const_cast<float*>(values.data()),
          static_cast<int>(values.size() / columns), columns, columns};
}

struct Layer {
  Layer(const Model& model, const std::string& name)
      : bias(model.tensors.at(name + "_bias").values) {
    const Matrix stored =
        ViewOf(model.tensors.at(name).values, static_cast<int>(bias.size()));
    weights = Buffer(stored.rows, stored.columns);
    Copy(stored, weights);
  }

  void Apply(const Matrix& in, const Matrix& out) const {
    for (int row = 0; row < out.rows; ++row) std::ranges::copy(bias, out[row]);
    Multiply(in, weights, out, backprop::Write::kAdd);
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
  explicit MlpBackend(Layers layers) : layers_(std::move(layers)) {
    for (size_t i = 0; i + 1 < layers_->size(); ++i)
      hidden_.emplace_back(kGroup, (*layers_)[i].weights.columns);
  }

  absl::Status Submit(const Inputs& inputs, const Outputs& outputs) override {
    const Matrix in = ViewOf(inputs.globals, layers_->front().weights.rows);
    const Matrix out =
        ViewOf(outputs.outcomes, layers_->back().weights.columns);
    for (int first = 0; first < inputs.count; first += kGroup) {
      const int count = std::min(kGroup, inputs.count - first);
      Matrix x = in.Rows(first, count);
      for (size_t i = 0; i < hidden_.size(); ++i) {
        const Matrix next = hidden_[i].Rows(0, count);
        (*layers_)[i].Apply(x, next);
        Rectify(x = next);
      }
      layers_->back().Apply(x, out.Rows(first, count));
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
  // In runs of a fixed length, which the compiler turns into vectors.
  static void Rectify(const Matrix& x) {
    for (int row = 0; row < x.rows; ++row) {
      for (int column = 0; column < x.columns; column += kChannelMultiple) {
        for (float& value : std::span(x[row] + column, kChannelMultiple))
          value = value > 0 ? value : 0;
      }
    }
  }

  Layers layers_;
  std::vector<Buffer> hidden_;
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
