#include "net/training/backprop/mlp_graph.h"

#include <algorithm>

#include "net/training/backprop/losses.h"

namespace spar::net::backprop {
namespace {

// Positions that go through all the layers together.
constexpr int kChunk = 64 * SparseMatrix::kBandRows;

Matrix PartOf(std::span<const float> vector, const Parameter& parameter) {
  return ViewOf(vector.subspan(parameter.offset, parameter.size),
                static_cast<int>(parameter.shape.back()));
}

}  // namespace

MlpGraph::Layer::Layer(const ParameterLayout& layout, const std::string& name)
    : weight(layout.Find(name)), bias(layout.Find(name + "_bias")) {
  const auto inputs = static_cast<int>(weight.shape.front());
  const auto units = static_cast<int>(weight.shape.back());
  values = NewSparseFactor(inputs, units);
  transposed = NewSparseFactor(/*rows=*/units, /*columns=*/inputs);
  gradient = NewSparseFactor(inputs, units);
  output = NewSparseFactor(kChunk, units);
  output_gradient = NewSparseFactor(kChunk, units);
}

MlpGraph::MlpGraph(const ParameterLayout& layout) {
  for (int i = 0; i < layout.architecture().blocks; ++i)
    layers_.emplace_back(layout, HiddenLayerName(i));
  layers_.emplace_back(layout, "value.outcomes");
}

float MlpGraph::Run(const Samples& samples, std::span<const float> weights,
                    float loss_weight, std::span<float> gradient) {
  std::ranges::fill(gradient, 0.0F);
  for (const Layer& layer : layers_) {
    Copy(PartOf(weights, layer.weight), layer.values);
    if (&layer != &layers_.front()) Transpose(layer.values, layer.transposed);
    layer.gradient.Clear();
  }
  const Layer& last = layers_.back();
  const Matrix inputs = ViewOf(samples.globals, layers_.front().values.rows);
  const Matrix targets = ViewOf(samples.outcomes, last.values.columns);
  const float share = 1 / static_cast<float>(samples.count);
  double loss = 0;
  for (int first = 0; first < samples.count; first += kChunk) {
    const int count = std::min(kChunk, samples.count - first);
    Forward(inputs.Rows(first, count), weights);
    Copy(last.output.Rows(0, count), last.output_gradient);
    for (int row = 0; row < count; ++row) {
      loss += CrossEntropy(last.output_gradient.Row(row),
                           targets.Row(first + row), loss_weight * share);
    }
    Backward(count, gradient);
  }
  for (const Layer& layer : layers_)
    Copy(layer.gradient, PartOf(gradient, layer.weight));
  return static_cast<float>(loss) * share;
}

void MlpGraph::Forward(Matrix inputs, std::span<const float> weights) {
  for (Layer& layer : layers_) {
    layer.input.Assign(inputs);
    inputs = layer.output.Rows(0, inputs.rows);
    Multiply(layer.input, layer.values, inputs,
             {.bias = &weights[layer.bias.offset],
              .rectified = &layer != &layers_.back()});
  }
}

void MlpGraph::Backward(int count, std::span<float> gradient) {
  for (size_t i = layers_.size(); i-- > 0;) {
    const Layer& layer = layers_[i];
    const Matrix above = layer.output_gradient.Rows(0, count);
    AddTransposedProduct(layer.input, above, layer.gradient);
    AddRows(above, &gradient[layer.bias.offset]);
    if (i == 0) break;
    const Matrix below = layers_[i - 1].output_gradient.Rows(0, count);
    sparse_gradient_.Assign(above);
    Multiply(sparse_gradient_, layer.transposed, below);
    GateByActivations(layer.input.matrix(), below);
  }
}

}  // namespace spar::net::backprop
