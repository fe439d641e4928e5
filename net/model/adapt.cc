#include "net/model/adapt.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace spar::net {
namespace {

void ResizeGlobals(Model& model, int globals) {
  Tensor& weights = model.tensors.at("stem.globals");
  weights.shape.front() = globals;
  weights.values.resize(globals * weights.shape.back());

  const size_t before = std::exchange(model.encoding.globals, globals);
  std::vector<float> probes(static_cast<size_t>(model.probes.count) * globals);
  for (size_t i = 0; std::cmp_less(i, model.probes.count); ++i) {
    std::copy_n(model.probes.globals.data() + (i * before),
                std::min<size_t>(before, globals),
                probes.data() + (i * globals));
  }
  model.probes.globals = std::move(probes);
}

// Moves the weights of pooling's run `run`, which is the mean times `factor`,
// to the mean itself.
void FoldIntoMean(Tensor& weights, int run, float factor) {
  const size_t length = weights.values.size() / 3;
  for (size_t i = 0; i < length; ++i) {
    weights.values[i] +=
        factor * std::exchange(weights.values[(run * length) + i], 0);
  }
}

void Scale(std::span<float> values, float factor) {
  for (float& value : values) value *= factor;
}

void Resize(Model& model, const Encoding& board,
            std::optional<int> points_input) {
  PoolAsOnOwnBoard(model);
  const auto points = static_cast<float>(model.encoding.points());
  const float growth = static_cast<float>(board.points()) / points;
  if (model.encoding.has_score) {
    Scale(model.tensors.at("value.score").values, growth);
    Scale(model.tensors.at("value.score_bias").values, growth);
  }
  if (points_input) {
    Tensor& weights = model.tensors.at("stem.globals");
    const size_t width = weights.shape.back();
    Scale(std::span(weights.values).subspan(*points_input * width, width),
          1 / growth);
  }
}

}  // namespace

void PoolAsOnOwnBoard(Model& model) {
  const auto points = static_cast<float>(model.encoding.points());
  const float t = (std::sqrt(points) - 14) / 10;
  for (auto& [name, tensor] : model.tensors) {
    if (name.ends_with(".pool") || name == "policy.extras" ||
        name == "value.hidden")
      FoldIntoMean(tensor, 1, t);
  }
  FoldIntoMean(model.tensors.at("value.hidden"), 2, (t * t) - 0.1F);
}

Model AdaptModel(Model model, const Encoding& board,
                 std::optional<int> points_input) {
  if (model.architecture.IsMlpFor(model.encoding) || !board.has_board())
    return model;
  if (model.encoding.globals != board.globals)
    ResizeGlobals(model, board.globals);
  if (model.encoding.points() != board.points())
    Resize(model, board, points_input);
  return model;
}

}  // namespace spar::net
