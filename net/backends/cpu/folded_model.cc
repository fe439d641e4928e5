#include "net/backends/cpu/folded_model.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace spar::net::cpu {
namespace {

Norm FoldNorm(const Model& model, const std::string& name) {
  const std::vector<float>& mean = model.tensors.at(name + ".mean").values;
  const std::vector<float>& variance =
      model.tensors.at(name + ".variance").values;
  Norm norm{.scale = model.tensors.at(name + ".scale").values,
            .shift = model.tensors.at(name + ".bias").values};
  for (int i = 0; i < norm.channels(); ++i) {
    norm.scale[i] /= std::sqrt(variance[i] + kNormEpsilon);
    norm.shift[i] -= mean[i] * norm.scale[i];
  }
  return norm;
}

// Those of the named tensors that the model has, with their outputs in a row.
Matrix Join(const Model& model, std::initializer_list<std::string> names) {
  Matrix joined;
  std::vector<const Tensor*> parts;
  for (const std::string& name : names) {
    if (!model.tensors.contains(name)) continue;
    parts.push_back(&model.tensors.at(name));
    joined.outputs += static_cast<int>(parts.back()->shape.back());
  }
  if (parts.empty()) return joined;
  const int64_t inputs = std::ssize(parts[0]->values) / parts[0]->shape.back();
  joined.values.reserve(inputs * joined.outputs);
  for (int64_t input = 0; input < inputs; ++input) {
    for (const Tensor* part : parts) {
      const auto row = part->values.begin() + (input * part->shape.back());
      joined.values.insert(joined.values.end(), row, row + part->shape.back());
    }
  }
  return joined;
}

// Adds the second third of a pooling matrix, times `factor`, to the first, and
// drops it.
Matrix MergeMeans(Matrix matrix, size_t third, float factor) {
  std::vector<float>& values = matrix.values;
  for (size_t i = 0; i < third; ++i) values[i] += factor * values[third + i];
  const auto second = values.begin() + static_cast<std::ptrdiff_t>(third);
  values.erase(second, second + static_cast<std::ptrdiff_t>(third));
  return matrix;
}

float SizeFactor(const Encoding& board) {
  return (std::sqrt(static_cast<float>(board.points())) - 14) / 10;
}

Matrix FoldPool(Matrix matrix, const Encoding& board) {
  const size_t third = matrix.values.size() / 3;
  return MergeMeans(std::move(matrix), third, SizeFactor(board));
}

Matrix FoldValuePool(Matrix matrix, const Encoding& board) {
  const size_t third = matrix.values.size() / 3;
  const float t = SizeFactor(board);
  return MergeMeans(FoldPool(std::move(matrix), board), third, (t * t) - 0.1F);
}

std::vector<float> Transposed(const Matrix& matrix) {
  std::vector<float> values;
  for (int output = 0; output < matrix.outputs; ++output) {
    for (size_t i = output; i < matrix.values.size(); i += matrix.outputs)
      values.push_back(matrix.values[i]);
  }
  return values;
}

Layer FoldLayer(const Model& model, const std::string& norm,
                std::initializer_list<std::string> convolutions,
                Layer::Output output) {
  Layer layer;
  layer.norm = FoldNorm(model, norm);
  layer.weights = Join(model, convolutions);
  layer.taps = static_cast<int>(layer.weights.values.size()) /
               (layer.inputs() * layer.outputs());
  layer.output = output;
  return layer;
}

HeadWeights FoldHeads(const Model& model, const Encoding& board) {
  return {
      .pool_norm = FoldNorm(model, "policy.actg"),
      .pool = FoldPool(Join(model, {"policy.pool"}), board),
      .extras = FoldPool(Join(model, {"policy.extras"}), board),
      .policy_norm = FoldNorm(model, "policy.act"),
      .points = Transposed(Join(model, {"policy.points"})),
      .value_norm = FoldNorm(model, "value.act"),
      .hidden = FoldValuePool(Join(model, {"value.hidden"}), board),
      .hidden_bias = Join(model, {"value.hidden_bias"}).values,
      .results = Join(model, {"value.outcomes", "value.score"}),
      .results_bias =
          Join(model, {"value.outcomes_bias", "value.score_bias"}).values,
      .ownership = Join(model, {"value.ownership"}).values,
  };
}

}  // namespace

Norm InSteps(Norm norm, float steps) {
  for (float& scale : norm.scale) scale *= steps;
  for (float& shift : norm.shift) shift = (shift * steps) + 0.5F;
  return norm;
}

int FoldedModel::widest() const {
  return std::max(channels(), layers.back().outputs());
}

FoldedModel Fold(const Model& model, const Encoding& board) {
  using Output = Layer::Output;
  std::vector<Layer> layers;
  for (int i = 0; i < model.architecture.blocks; ++i) {
    const std::string block = absl::StrCat("blocks.", i, ".");
    Layer first =
        FoldLayer(model, block + "act1", {block + "conv1", block + "convg"},
                  Output::kActivated);
    if (model.architecture.IsPoolingBlock(i)) {
      first.output = Output::kRaw;
      first.pool_norm = FoldNorm(model, block + "actg");
      first.pool = FoldPool(Join(model, {block + "pool"}), board);
    }
    layers.push_back(std::move(first));
    layers.push_back(
        FoldLayer(model, block + "act2", {block + "conv2"}, Output::kResidual));
  }
  layers.push_back(FoldLayer(model, "trunk.act",
                             {"policy.conv", "policy.convg", "value.conv"},
                             Output::kRaw));
  return {.architecture = model.architecture,
          .board = board,
          .stem = Join(model, {"stem.conv"}),
          .globals = Join(model, {"stem.globals"}),
          .layers = std::move(layers),
          .heads = FoldHeads(model, board)};
}

}  // namespace spar::net::cpu
