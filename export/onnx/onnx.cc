#include "export/onnx/onnx.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/output_file.h"
#include "base/status.h"
#include "export/onnx/backgammon.h"
#include "export/onnx/graph.h"
#include "net/model/adapt.h"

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

// Adds a model's layers to a graph. Each function takes the name of the layer's
// tensor and of its input, and returns that of its result. Maps are laid out as
// batch, channels, height, width.
//
// A batch normalisation becomes a scale and a shift. Where it follows a
// convolution, those go into that convolution's weights and bias.
class OnnxLayers {
 public:
  // A model with a board must have been through PoolAsOnOwnBoard.
  OnnxLayers(const net::Model& model, OnnxGraph& graph)
      : model_(model), graph_(graph) {}

  std::string Conv(const std::string& name, const std::string& x) {
    return Convolve(name, model_.tensors.at(name), {}, x);
  }

  std::string Act(const std::string& name, const std::string& x) {
    const auto [scale, shift] = Normalisation(name);
    const std::vector<int64_t> shape = {std::ssize(scale), 1, 1};
    std::string y = graph_.Node(
        "Mul", {x, graph_.Constant(name + ".scale", {shape, scale})});
    y = graph_.Node("Add",
                    {y, graph_.Constant(name + ".shift", {shape, shift})});
    return graph_.Node("Relu", {y});
  }

  // act(conv(x))
  std::string ConvAct(const std::string& conv, const std::string& act,
                      const std::string& x) {
    const auto [scale, shift] = Normalisation(act);
    const net::Tensor weights = ScaleOutputs(model_.tensors.at(conv), scale);
    return graph_.Node("Relu", {Convolve(conv, weights, shift, x)});
  }

  // act(conv(x) + pooled * pool)
  std::string ConvPoolAct(const std::string& conv, const std::string& pool,
                          const std::string& act, const std::string& x,
                          const std::string& pooled) {
    const auto [scale, shift] = Normalisation(act);
    const std::string map =
        Convolve(conv, ScaleOutputs(model_.tensors.at(conv), scale), shift, x);
    const std::string row = graph_.Node(
        "MatMul",
        {pooled, graph_.Constant(pool, ScaleOutputs(Matrix(pool), scale))});
    return graph_.Node("Relu", {AddToPoints(map, row)});
  }

  // Each channel's mean over the board, for the value head.
  std::string Means(const std::string& x) {
    return graph_.Node("Flatten", {graph_.Node("GlobalAveragePool", {x})});
  }

  // The means and then the maxima, for every other layer that pools.
  std::string MeansAndMaxima(const std::string& x) {
    return graph_.Node(
        "Concat",
        {Means(x), graph_.Node("Flatten", {graph_.Node("GlobalMaxPool", {x})})},
        {{"axis", 1}});
  }

  // With its bias, if it has one.
  std::string Dense(const std::string& name, const std::string& x) {
    const std::string weights = graph_.Constant(name, Matrix(name));
    const auto bias = model_.tensors.find(name + "_bias");
    if (bias == model_.tensors.end())
      return graph_.Node("MatMul", {x, weights});
    return graph_.Node(
        "Gemm", {x, weights, graph_.Constant(bias->first, bias->second)});
  }

  // Adds a number for each channel to every point of a map.
  std::string AddToPoints(const std::string& map, const std::string& row) {
    return graph_.Node("Add",
                       {map, graph_.NodeOnAxes("Unsqueeze", row, {2, 3})});
  }

 private:
  struct Affine {
    std::vector<float> scale;
    std::vector<float> shift;
  };

  Affine Normalisation(const std::string& act) const {
    const auto part = [&](const char* name, size_t channel) -> double {
      return model_.tensors.at(act + name).values[channel];
    };
    Affine affine;
    for (size_t c = 0; c < model_.tensors.at(act + ".mean").values.size();
         ++c) {
      const double scale = part(".scale", c) /
                           std::sqrt(part(".variance", c) + net::kNormEpsilon);
      affine.scale.push_back(static_cast<float>(scale));
      affine.shift.push_back(
          static_cast<float>(part(".bias", c) - (part(".mean", c) * scale)));
    }
    return affine;
  }

  // A matrix that follows pooling loses the runs that PoolAsOnOwnBoard emptied.
  net::Tensor Matrix(const std::string& name) const {
    const net::Tensor& weights = model_.tensors.at(name);
    if (weights.shape.size() == 2) return weights;
    const int64_t run = weights.shape[1] * weights.shape[2];
    const auto begin = weights.values.begin();
    std::vector<float> kept(begin, begin + run);
    if (name != "value.hidden")
      kept.insert(kept.end(), begin + (2 * run), weights.values.end());
    return {{std::ssize(kept) / weights.shape[2], weights.shape[2]}, kept};
  }

  std::string Convolve(const std::string& name, const net::Tensor& weights,
                       const std::vector<float>& bias, const std::string& x) {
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

  const net::Model& model_;
  OnnxGraph& graph_;
};

// The network of net/model/architecture.h.
class OnnxWriter {
 public:
  OnnxWriter(const net::Model& model, const Game& game, OnnxGraph& graph)
      : model_(model),
        encoding_(model.encoding),
        any_size_(game.any_board_size()),
        points_input_(game.points_input()),
        graph_(graph),
        layers_(model, graph) {}

  void Mlp() {
    const std::string globals =
        graph_.Input("globals", {"batch", encoding_.globals});
    std::string x = globals;
    for (int i = 0; i < model_.architecture.blocks; ++i)
      x = graph_.Node("Relu", {layers_.Dense(net::HiddenLayerName(i), x)});
    x = layers_.Dense("value.outcomes", x);
    Outcomes(RuleOutInGraph(model_.game, globals, x, graph_));
  }

  void Nnue() {
    const std::string planes = graph_.Input(
        "planes",
        {"batch", encoding_.planes, encoding_.height, encoding_.width});
    std::string x =
        graph_.Node("Concat",
                    {ByPoints(planes),
                     graph_.Input("globals", {"batch", encoding_.globals})},
                    {{"axis", 1}});
    for (int i = 0; i < model_.architecture.blocks; ++i) {
      x = graph_.Node("Relu", {layers_.Dense(net::HiddenLayerName(i), x)});
      if (i == 0) Policy(layers_.Dense(net::kNnuePolicy, x));
    }
    Outcomes(layers_.Dense("value.outcomes", x));
  }

  void ResidualNetwork() {
    std::string x = Stem();
    for (int i = 0; i < model_.architecture.blocks; ++i) x = Block(i, x);
    const std::string y = layers_.Act("trunk.act", x);
    PolicyHead(y);
    ValueHead(y);
  }

 private:
  // A size that holds for one board, or else the name of a free one.
  OnnxGraph::Shape::value_type Size(int fixed, const char* name) const {
    if (any_size_) return name;
    return fixed;
  }

  std::string Stem() {
    const std::string planes = graph_.Input(
        "planes", {"batch", encoding_.planes, Size(encoding_.height, "size"),
                   Size(encoding_.width, "size")});
    std::string globals = graph_.Input("globals", {"batch", encoding_.globals});
    if (any_size_) growth_ = Growth(planes);
    if (growth_ && points_input_) globals = InOwnPoints(globals);
    const std::string map = layers_.Conv("stem.conv", planes);
    return layers_.AddToPoints(map, layers_.Dense("stem.globals", globals));
  }

  // The board's area over that of the model's own.
  std::string Growth(const std::string& planes) {
    const std::string sides =
        graph_.ToFloat(graph_.Node("Shape", {planes}, {{"start", 2}}));
    const net::Tensor own = {{1}, {static_cast<float>(encoding_.points())}};
    return graph_.Node("Div", {graph_.Node("ReduceProd", {sides}),
                               graph_.Constant("own_points", own)});
  }

  // Divides the global that counts points by the growth, and the others by 1.
  std::string InOwnPoints(const std::string& globals) {
    const int count = encoding_.globals;
    net::Tensor counts_points = {{count}, std::vector<float>(count, 0)};
    net::Tensor others = {{count}, std::vector<float>(count, 1)};
    std::swap(counts_points.values[*points_input_],
              others.values[*points_input_]);
    std::string divisors = graph_.Node(
        "Mul", {*growth_, graph_.Constant("counts_points", counts_points)});
    divisors = graph_.Node(
        "Add", {divisors, graph_.Constant("counts_no_points", others)});
    return graph_.Node("Div", {globals, divisors});
  }

  std::string Block(int index, const std::string& x) {
    const std::string block = absl::StrCat("blocks.", index);
    const std::string a = layers_.Act(block + ".act1", x);
    std::string inner;
    if (model_.architecture.IsPoolingBlock(index)) {
      const std::string pooled = layers_.MeansAndMaxima(
          layers_.ConvAct(block + ".convg", block + ".actg", a));
      inner = layers_.ConvPoolAct(block + ".conv1", block + ".pool",
                                  block + ".act2", a, pooled);
    } else {
      inner = layers_.ConvAct(block + ".conv1", block + ".act2", a);
    }
    return graph_.Node("Add", {x, layers_.Conv(block + ".conv2", inner)});
  }

  void PolicyHead(const std::string& y) {
    const std::string pooled = layers_.MeansAndMaxima(
        layers_.ConvAct("policy.convg", "policy.actg", y));
    std::string logits = layers_.Conv(
        "policy.points", layers_.ConvPoolAct("policy.conv", "policy.pool",
                                             "policy.act", y, pooled));
    logits = ByPoints(logits);
    if (encoding_.policy_extras > 0) {
      logits = graph_.Node("Concat",
                           {logits, layers_.Dense("policy.extras", pooled)},
                           {{"axis", 1}});
    }
    Policy(logits);
  }

  // A row for each position, with all the channels of each point in turn.
  std::string ByPoints(const std::string& maps) {
    return graph_.Node(
        "Flatten", {graph_.Node("Transpose", {maps},
                                {{"perm", std::vector<int64_t>{0, 2, 3, 1}}})});
  }

  void Policy(const std::string& logits) {
    graph_.Output("policy_logits", logits,
                  {"batch", Size(encoding_.policy_size(), "moves")});
  }

  void ValueHead(const std::string& y) {
    const std::string v = layers_.ConvAct("value.conv", "value.act", y);
    const std::string hidden =
        graph_.Node("Relu", {layers_.Dense("value.hidden", layers_.Means(v))});
    Outcomes(layers_.Dense("value.outcomes", hidden));
    if (encoding_.has_score) {
      std::string score = layers_.Dense("value.score", hidden);
      if (growth_) score = graph_.Node("Mul", {score, *growth_});
      graph_.Output("score", graph_.NodeOnAxes("Squeeze", score, {1}),
                    {"batch"});
    }
    if (encoding_.has_ownership) {
      graph_.Output(
          "ownership_logits",
          graph_.NodeOnAxes("Squeeze", layers_.Conv("value.ownership", v), {1}),
          {"batch", Size(encoding_.height, "size"),
           Size(encoding_.width, "size")});
    }
  }

  void Outcomes(const std::string& logits) {
    graph_.Output("outcome_logits", logits, {"batch", encoding_.outcomes});
  }

  const net::Model& model_;
  const Encoding& encoding_;
  const bool any_size_;
  const std::optional<int> points_input_;
  OnnxGraph& graph_;
  OnnxLayers layers_;
  std::optional<std::string> growth_;
};

}  // namespace

absl::Status ExportOnnx(net::Model model, const Game& game, const Path& path) {
  OnnxGraph graph(absl::StrCat("spar_", game.family()));
  graph.AddMetadata("game", model.game);
  graph.AddMetadata("feature_version", absl::StrCat(model.encoding.version));
  graph.AddMetadata("origin", model.origin);
  if (model.architecture.nnue) {
    OnnxWriter(model, game, graph).Nnue();
  } else if (model.encoding.has_board()) {
    net::PoolAsOnOwnBoard(model);
    OnnxWriter(model, game, graph).ResidualNetwork();
  } else {
    OnnxWriter(model, game, graph).Mlp();
  }
  SPAR_ASSIGN_OR_RETURN(const std::string file, graph.Serialize());
  return WriteOutputFile(path, FileKind::kOnnx, file);
}

}  // namespace spar::exports
