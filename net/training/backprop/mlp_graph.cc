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

void MlpGraph::Layer::Load(std::span<const float> weights) const {
  Copy(PartOf(weights, weight), values);
  Transpose(values, transposed);
  gradient.Clear();
}

MlpGraph::MlpGraph(const ParameterLayout& layout)
    : encoding_(layout.encoding()), inputs_(kChunk, MlpInputs(encoding_)) {
  const Architecture& size = layout.architecture();
  for (int i = 0; i < size.blocks; ++i)
    layers_.emplace_back(layout, HiddenLayerName(i));
  layers_.emplace_back(layout, "value.outcomes");
  if (!size.nnue) return;
  policy_.emplace(layout, kNnuePolicy).gradient =
      NewSparseFactor(encoding_.policy_size(), size.channels);
  from_policy_ = NewSparseFactor(kChunk, size.channels);
}

Losses MlpGraph::Run(const Samples& samples, std::span<const float> weights,
                     const Losses& loss_weights, std::span<float> gradient) {
  std::ranges::fill(gradient, 0.0F);
  for (const Layer& layer : layers_) layer.Load(weights);
  if (policy_) policy_->Load(weights);
  const Layer& last = layers_.back();
  const float share = 1 / static_cast<float>(samples.count);
  double value_loss = 0;
  double policy_loss = 0;
  for (int first = 0; first < samples.count; first += kChunk) {
    const Samples chunk =
        samples.Slice(first, std::min(first + kChunk, samples.count));
    Forward(FlattenInputs(encoding_, chunk.points, chunk.globals, inputs_),
            weights);
    Copy(last.output.Rows(0, chunk.count), last.output_gradient);
    const Matrix targets = ViewOf(chunk.outcomes, encoding_.outcomes);
    for (int row = 0; row < chunk.count; ++row) {
      value_loss += CrossEntropy(last.output_gradient.Row(row),
                                 targets.Row(row), loss_weights.value * share);
    }
    if (policy_) {
      policy_loss +=
          RunPolicy(chunk, weights, loss_weights.policy * share, gradient);
    }
    Backward(chunk.count, gradient);
  }
  for (const Layer& layer : layers_)
    Copy(layer.gradient, PartOf(gradient, layer.weight));
  if (policy_) Transpose(policy_->gradient, PartOf(gradient, policy_->weight));
  return {.policy = static_cast<float>(policy_loss) * share,
          .value = static_cast<float>(value_loss) * share};
}

double MlpGraph::RunPolicy(const Samples& samples,
                           std::span<const float> weights, float loss_weight,
                           std::span<float> gradient) {
  const Layer& layer = *policy_;
  const SparseMatrix& units = layers_[1].input;
  const Matrix logits = layer.output.Rows(0, samples.count);
  Multiply(units, layer.values, logits, {.bias = &weights[layer.bias.offset]});
  const Matrix targets = ViewOf(samples.policy, logits.columns);
  double loss = 0;
  for (int row = 0; row < samples.count; ++row)
    loss += ListedCrossEntropy(logits.Row(row), targets.Row(row), loss_weight);
  AddRows(logits, &gradient[layer.bias.offset]);
  sparse_gradient_.Assign(logits);
  AddTransposedProduct(sparse_gradient_, units.matrix(), layer.gradient);
  Multiply(sparse_gradient_, layer.transposed,
           from_policy_.Rows(0, samples.count));
  return loss;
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
    if (policy_ && i == 1) {
      for (int row = 0; row < count; ++row)
        AddRows(from_policy_.Rows(row, 1), below[row]);
    }
    GateByActivations(layer.input.matrix(), below);
  }
}

}  // namespace spar::net::backprop
