#include "net/backends/cpu/nnue_weights.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "hwy/base.h"
#include "net/training/backprop/matrix.h"

namespace spar::net::cpu {
namespace {

// Each leaves room for a thousand weights to be rounded up.
constexpr float kLargestUnit = 32'000;
constexpr float kLargestSumOfWeights = 65'000;  // Times a unit, 31 bits.
constexpr float kNegligible = 1e-10F;

struct StoredLayer {
  StoredLayer(const Model& model, const std::string& name)
      : biases(model.tensors.at(name + "_bias").values),
        weights(backprop::ViewOf(model.tensors.at(name).values,
                                 static_cast<int>(biases.size()))) {}

  std::span<const float> biases;
  backprop::Matrix weights;
};

int16_t Whole(float value) { return static_cast<int16_t>(std::lrint(value)); }

int Padded(int count, int strip) { return hwy::DivCeil(count, strip) * strip; }

// What each unit is multiplied by. Sums wrap round, so only the last must fit.
std::vector<float> UnitScales(const StoredLayer& first, int planes) {
  std::vector<float> most(first.biases.begin(), first.biases.end());
  std::vector<float> least = most;
  std::vector<float> heaviest_global(most.size(), kNegligible);
  for (int input = 0; input < first.weights.rows; ++input) {
    for (size_t unit = 0; unit < most.size(); ++unit) {
      const float weight = first.weights[input][unit];
      if (input < planes) {
        most[unit] += std::max(weight, 0.0F);
        least[unit] += std::min(weight, 0.0F);
      } else {
        heaviest_global[unit] =
            std::max(heaviest_global[unit], std::abs(weight));
      }
    }
  }
  std::vector<float> scales(most.size());
  for (size_t unit = 0; unit < most.size(); ++unit) {
    scales[unit] =
        kLargestUnit / (std::max(most[unit], -least[unit]) +
                        (NnueWeights::kLargestGlobal * heaviest_global[unit]));
  }
  return scales;
}

// `place` gives that of the weight from a unit to an output.
NnueWeights::WholeLayer Round(const StoredLayer& layer,
                              std::span<const float> unit_scales, int units,
                              int outputs, const auto& place) {
  NnueWeights::WholeLayer whole = {
      AlignedVector<int16_t>(static_cast<size_t>(units) * outputs),
      AlignedVector<float>(outputs), AlignedVector<float>(outputs)};
  for (int output = 0; output < layer.weights.columns; ++output) {
    const auto weight = [&](int unit) {
      return layer.weights[unit][output] / unit_scales[unit];
    };
    float sum = kNegligible;
    float heaviest = 0;
    for (int unit = 0; unit < layer.weights.rows; ++unit) {
      sum += std::abs(weight(unit));
      heaviest = std::max(heaviest, std::abs(weight(unit)));
    }
    const float scale =
        std::max(sum / kLargestSumOfWeights, heaviest / kLargestUnit);
    for (int unit = 0; unit < layer.weights.rows; ++unit)
      whole.weights[place(unit, output)] = Whole(weight(unit) / scale);
    whole.scales[output] = scale;
    whole.biases[output] = layer.biases[output];
  }
  return whole;
}

NnueWeights::RealLayer ByOutputs(const StoredLayer& layer) {
  const int inputs = layer.weights.rows;
  AlignedVector<float> weights(inputs * layer.biases.size());
  Transpose(layer.weights, backprop::ViewOf(weights, inputs));
  return {inputs, weights, {layer.biases.begin(), layer.biases.end()}};
}

}  // namespace

NnueWeights::NnueWeights(const Model& model)
    : encoding(model.encoding),
      units(Padded(model.architecture.channels, kUnitStrip)),
      biases(units),
      rows(static_cast<size_t>(MlpInputs(encoding)) * units) {
  const StoredLayer first(model, HiddenLayerName(0));
  const int planes = encoding.points() * encoding.planes;
  const std::vector<float> scales = UnitScales(first, planes);
  for (size_t unit = 0; unit < scales.size(); ++unit)
    biases[unit] = Whole(first.biases[unit] * scales[unit]);
  for (int input = 0; input < first.weights.rows; ++input) {
    const float reach = input < planes ? 1 : kLargestGlobal;
    for (int unit = 0; unit < first.weights.columns; ++unit) {
      rows[(input * units) + unit] =
          Whole(first.weights[input][unit] * scales[unit] * reach);
    }
  }

  policy = Round({model, kNnuePolicy}, scales, units, encoding.policy_size(),
                 [&](int unit, int output) { return (output * units) + unit; });
  second = Round({model, HiddenLayerName(1)}, scales, units,
                 Padded(model.architecture.value_hidden, kOutputStrip),
                 [&](int unit, int output) {
                   const int within = output % kOutputStrip;
                   return ((output - within) * units) +
                          (unit / 2 * 2 * kOutputStrip) + (2 * within) +
                          (unit % 2);
                 });
  for (int i = 2; i < model.architecture.blocks; ++i)
    rest.push_back(ByOutputs({model, HiddenLayerName(i)}));
  rest.push_back(ByOutputs({model, "value.outcomes"}));
}

}  // namespace spar::net::cpu
