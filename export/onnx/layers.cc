#include "export/onnx/layers.h"

#include <cmath>
#include <cstdint>

namespace spar::exports {
namespace {

net::Tensor ScaleOutputs(net::Tensor weights, const std::vector<float>& scale) {
  for (size_t i = 0; i < weights.values.size(); ++i)
    weights.values[i] *= scale[i % scale.size()];
  return weights;
}

// From [y][x][in][out], or [in][out], to ONNX's [out][in][y][x].
net::Tensor ToOnnxKernel(const net::Tensor& weights) {
  const std::vector<int64_t>& shape = weights.shape;
  const int64_t side = shape.size() == 4 ? shape.front() : 1;
  const int64_t inputs = shape[shape.size() - 2];
  const int64_t outputs = shape.back();
  net::Tensor kernel = {{outputs, inputs, side, side}, {}};
  kernel.values.reserve(weights.values.size());
  for (int64_t out = 0; out < outputs; ++out) {
    for (int64_t in = 0; in < inputs; ++in) {
      for (int64_t tap = 0; tap < side * side; ++tap) {
        kernel.values.push_back(
            weights.values[(((tap * inputs) + in) * outputs) + out]);
      }
    }
  }
  return kernel;
}

}  // namespace

OnnxLayers::Affine OnnxLayers::Normalisation(const std::string& act) const {
  const auto part = [&](const char* name, size_t channel) -> double {
    return model_.tensors.at(act + name).values[channel];
  };
  Affine affine;
  for (size_t c = 0; c < model_.tensors.at(act + ".mean").values.size(); ++c) {
    const double scale =
        part(".scale", c) / std::sqrt(part(".variance", c) + net::kNormEpsilon);
    affine.scale.push_back(static_cast<float>(scale));
    affine.shift.push_back(
        static_cast<float>(part(".bias", c) - (part(".mean", c) * scale)));
  }
  return affine;
}

// A matrix that follows pooling loses the runs that PoolAsOnOwnBoard emptied.
net::Tensor OnnxLayers::Matrix(const std::string& name) const {
  const net::Tensor& weights = model_.tensors.at(name);
  if (weights.shape.size() == 2) return weights;
  const int64_t run = weights.shape[1] * weights.shape[2];
  const auto begin = weights.values.begin();
  std::vector<float> kept(begin, begin + run);
  if (name != "value.hidden")
    kept.insert(kept.end(), begin + (2 * run), weights.values.end());
  return {{std::ssize(kept) / weights.shape[2], weights.shape[2]}, kept};
}

std::string OnnxLayers::Convolve(const std::string& name,
                                 const net::Tensor& weights,
                                 const std::vector<float>& bias,
                                 const std::string& x) {
  const net::Tensor kernel = ToOnnxKernel(weights);
  const int64_t side = kernel.shape.back();
  std::vector<std::string> inputs = {x, graph_.Constant(name, kernel)};
  if (!bias.empty()) {
    inputs.push_back(
        graph_.Constant(name + "_bias", {{std::ssize(bias)}, bias}));
  }
  return graph_.Node("Conv", inputs,
                     {{"kernel_shape", std::vector<int64_t>(2, side)},
                      {"pads", std::vector<int64_t>(4, side / 2)}});
}

std::string OnnxLayers::Conv(const std::string& name, const std::string& x) {
  return Convolve(name, model_.tensors.at(name), {}, x);
}

std::string OnnxLayers::Act(const std::string& name, const std::string& x) {
  const auto [scale, shift] = Normalisation(name);
  const std::vector<int64_t> shape = {std::ssize(scale), 1, 1};
  std::string y =
      graph_.Node("Mul", {x, graph_.Constant(name + ".scale", {shape, scale})});
  y = graph_.Node("Add", {y, graph_.Constant(name + ".shift", {shape, shift})});
  return graph_.Node("Relu", {y});
}

std::string OnnxLayers::ConvAct(const std::string& conv, const std::string& act,
                                const std::string& x) {
  const auto [scale, shift] = Normalisation(act);
  const net::Tensor weights = ScaleOutputs(model_.tensors.at(conv), scale);
  return graph_.Node("Relu", {Convolve(conv, weights, shift, x)});
}

std::string OnnxLayers::ConvPoolAct(const std::string& conv,
                                    const std::string& pool,
                                    const std::string& act,
                                    const std::string& x,
                                    const std::string& pooled) {
  const auto [scale, shift] = Normalisation(act);
  const std::string map =
      Convolve(conv, ScaleOutputs(model_.tensors.at(conv), scale), shift, x);
  const std::string row = graph_.Node(
      "MatMul",
      {pooled, graph_.Constant(pool, ScaleOutputs(Matrix(pool), scale))});
  return graph_.Node("Relu", {AddToPoints(map, row)});
}

std::string OnnxLayers::Means(const std::string& x) {
  return graph_.Node("Flatten", {graph_.Node("GlobalAveragePool", {x})});
}

std::string OnnxLayers::MeansAndMaxima(const std::string& x) {
  return graph_.Node(
      "Concat",
      {Means(x), graph_.Node("Flatten", {graph_.Node("GlobalMaxPool", {x})})},
      {{"axis", 1}});
}

std::string OnnxLayers::Dense(const std::string& name, const std::string& x) {
  const std::string weights = graph_.Constant(name, Matrix(name));
  const auto bias = model_.tensors.find(name + "_bias");
  if (bias == model_.tensors.end()) return graph_.Node("MatMul", {x, weights});
  return graph_.Node("Gemm",
                     {x, weights, graph_.Constant(bias->first, bias->second)});
}

std::string OnnxLayers::AddToPoints(const std::string& map,
                                    const std::string& row) {
  return graph_.Node("Add", {map, graph_.NodeOnAxes("Unsqueeze", row, {2, 3})});
}

}  // namespace spar::exports
