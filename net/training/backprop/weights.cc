#include "net/training/backprop/weights.h"

#include <algorithm>

#include "absl/log/check.h"

namespace spar::backprop {
namespace {

// Calls visit(a part's place in `vector`, its columns of `joined`).
void ForEachPart(const Weights& weights, float* vector, const Matrix& joined,
                 auto visit) {
  int first = 0;
  for (const Parameter& part : weights.parts) {
    const int columns = static_cast<int>(part.shape.back());
    visit(Matrix{vector + part.offset, joined.rows, columns, columns},
          joined.Columns(first, columns));
    first += columns;
  }
}

void Transpose(const Matrix from, const Matrix to) {
  for (int row = 0; row < to.rows; ++row) {
    for (int column = 0; column < to.columns; ++column)
      to[row][column] = from[column][row];
  }
}

}  // namespace

const Weights& WeightStore::Join(const std::vector<std::string>& names) {
  Weights& weights = all_.emplace_back();
  int inputs = 0;
  int outputs = 0;
  for (const std::string& name : names) {
    const auto found =
        std::ranges::find(layout_.parameters(), name, &Parameter::name);
    CHECK(found != layout_.parameters().end()) << name;
    weights.parts.push_back(*found);
    inputs = static_cast<int>(found->size / found->shape.back());
    outputs += static_cast<int>(found->shape.back());
  }
  weights.values = Buffer(inputs, outputs);
  weights.transposed = Buffer(outputs, inputs);
  weights.gradient = Buffer(inputs, outputs);
  return weights;
}

void WeightStore::Load(std::span<const float> weights) const {
  for (const Weights& layer : all_) {
    ForEachPart(layer, const_cast<float*>(weights.data()), layer.values, Copy);
    Transpose(layer.values, layer.transposed);
    layer.gradient.Clear();
  }
}

void WeightStore::Store(std::span<float> gradient) const {
  std::ranges::fill(gradient, 0.0F);
  for (const Weights& layer : all_) {
    ForEachPart(
        layer, gradient.data(), layer.gradient,
        [](const Matrix& flat, const Matrix& part) { Copy(part, flat); });
  }
}

}  // namespace spar::backprop
