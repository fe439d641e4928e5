#include "net/backends/torch/layers.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/bitwise_left_shift.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>

#include <cmath>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"

namespace spar::net {
namespace {

bool IsConvolution(std::string_view name) {
  return name.find(".conv") != std::string_view::npos ||
         name.ends_with(".points") || name == "value.ownership";
}

// From [y][x][in][out], or [in][out], to LibTorch's order.
at::Tensor ToKernel(const at::Tensor& weight, at::ScalarType type) {
  const at::Tensor square =
      weight.dim() == 2 ? weight.unsqueeze(0).unsqueeze(0) : weight;
  return square.permute({3, 2, 0, 1})
      .to(type, /*non_blocking=*/false, /*copy=*/true,
          at::MemoryFormat::ChannelsLast);
}

// One row for each position, with all the channels of each point in turn.
at::Tensor ToRows(const at::Tensor& maps) {
  return maps.permute({0, 2, 3, 1}).flatten(1).to(at::kFloat);
}

}  // namespace

TorchLayers::TorchLayers(const Architecture& architecture,
                         const Encoding& board, TorchTensors weights,
                         at::ScalarType type, Statistics statistics)
    : architecture_(architecture),
      board_(board),
      weights_(std::move(weights)),
      type_(type),
      statistics_(statistics),
      size_term_((std::sqrt(board.points()) - 14) / 10) {
  for (auto& [name, weight] : weights_) {
    if (IsConvolution(name) && statistics == Statistics::kStored)
      weight = ToKernel(weight, type);
  }
  const at::Device device = weights_.at("value.outcomes").device();
  plane_bits_ = at::bitwise_left_shift(
      1, at::arange(board.planes, at::device(device).dtype(at::kInt)));
}

Heads TorchLayers::Run(const at::Tensor& points,
                       const at::Tensor& globals) const {
  if (architecture_.IsMlpFor(board_)) return Mlp(points, globals);
  at::Tensor x = Stem(points, globals);
  for (int i = 0; i < architecture_.blocks; ++i) x = Block(i, x);
  const at::Tensor y = Act("trunk.act", x);
  Heads heads;
  PolicyHead(y, heads);
  ValueHead(y, heads);
  return heads;
}

Heads TorchLayers::Mlp(const at::Tensor& points,
                       const at::Tensor& globals) const {
  at::Tensor x = globals.view({-1, board_.globals});
  if (architecture_.nnue) {
    const at::Tensor planes =
        points.view({-1, board_.points(), 1}).bitwise_and(plane_bits_).ne(0);
    x = at::cat({planes.flatten(1).to(at::kFloat), x}, 1);
  }
  Heads heads;
  for (int i = 0; i < architecture_.blocks; ++i) {
    x = Linear(HiddenLayerName(i), x).relu_();
    if (architecture_.nnue && i == 0) heads.policy = Linear(kNnuePolicy, x);
  }
  heads.outcomes = Linear("value.outcomes", x);
  return heads;
}

at::Tensor TorchLayers::Stem(const at::Tensor& points,
                             const at::Tensor& globals) const {
  const at::Tensor planes = points.view({-1, board_.height, board_.width, 1})
                                .bitwise_and(plane_bits_)
                                .ne(0)
                                .to(type_)
                                .permute({0, 3, 1, 2});
  return AddToPoints(
      Convolve("stem.conv", planes),
      Dense("stem.globals", globals.view({planes.size(0), board_.globals})));
}

at::Tensor TorchLayers::Block(int index, const at::Tensor& x) const {
  const std::string block = absl::StrCat("blocks.", index);
  const at::Tensor a = Act(block + ".act1", x);
  at::Tensor inner = Convolve(block + ".conv1", a);
  if (architecture_.IsPoolingBlock(index)) {
    const at::Tensor pooled =
        GlobalPool(Act(block + ".actg", Convolve(block + ".convg", a)));
    inner = AddToPoints(inner, Dense(block + ".pool", pooled));
  }
  return Convolve(block + ".conv2", Act(block + ".act2", inner)).add_(x);
}

void TorchLayers::PolicyHead(const at::Tensor& y, Heads& heads) const {
  const at::Tensor pooled =
      GlobalPool(Act("policy.actg", Convolve("policy.convg", y)));
  const at::Tensor features = Act(
      "policy.act",
      AddToPoints(Convolve("policy.conv", y), Dense("policy.pool", pooled)));
  const auto logits = [&](const std::string& head) {
    at::Tensor points = ToRows(Convolve(head + ".points", features));
    if (board_.policy_extras == 0) return points;
    return at::cat({points, Dense(head + ".extras", pooled)}, 1);
  };
  heads.policy = logits("policy");
  if (weights_.contains("reply.points")) heads.reply = logits("reply");
}

void TorchLayers::ValueHead(const at::Tensor& y, Heads& heads) const {
  const at::Tensor features = Act("value.act", Convolve("value.conv", y));
  const at::Tensor hidden = Linear("value.hidden", ValuePool(features)).relu_();
  heads.outcomes = Linear("value.outcomes", hidden);
  if (weights_.contains("value.score"))
    heads.score = Linear("value.score", hidden);
  if (weights_.contains("value.ownership"))
    heads.ownership = ToRows(Convolve("value.ownership", features));
}

at::Tensor TorchLayers::Act(const std::string& name,
                            const at::Tensor& x) const {
  return at::batch_norm(
             x, weights_.at(name + ".scale"), weights_.at(name + ".bias"),
             weights_.at(name + ".mean"), weights_.at(name + ".variance"),
             /*training=*/statistics_ == Statistics::kOfBatch, /*momentum=*/1,
             kNormEpsilon, /*cudnn_enabled=*/true)
      .relu_();
}

at::Tensor TorchLayers::Convolve(const std::string& name,
                                 const at::Tensor& x) const {
  // Autograd works from the newest operation back, so the gradient of a kernel
  // that was made at the start would reach its weight only at the end.
  const at::Tensor kernel = statistics_ == Statistics::kStored
                                ? weights_.at(name)
                                : ToKernel(weights_.at(name), type_);
  return at::conv2d(x, kernel, /*bias=*/{}, /*stride=*/1,
                    /*padding=*/kernel.size(2) / 2);
}

at::Tensor TorchLayers::Dense(const std::string& name,
                              const at::Tensor& x) const {
  return x.mm(weights_.at(name).flatten(0, -2));
}

at::Tensor TorchLayers::Linear(const std::string& name,
                               const at::Tensor& x) const {
  return Dense(name, x).add_(weights_.at(name + "_bias"));
}

at::Tensor TorchLayers::AddToPoints(const at::Tensor& x,
                                    const at::Tensor& bias) const {
  return x.add_(bias.to(type_).unsqueeze(2).unsqueeze(3));
}

at::Tensor TorchLayers::GlobalPool(const at::Tensor& x) const {
  const at::Tensor mean = x.mean({2, 3}, /*keepdim=*/false, at::kFloat);
  return at::cat({mean, mean.mul(size_term_), x.amax({2, 3}).to(at::kFloat)},
                 1);
}

at::Tensor TorchLayers::ValuePool(const at::Tensor& x) const {
  const at::Tensor mean = x.mean({2, 3}, /*keepdim=*/false, at::kFloat);
  return at::cat(
      {mean, mean.mul(size_term_), mean.mul((size_term_ * size_term_) - 0.1)},
      1);
}

}  // namespace spar::net
