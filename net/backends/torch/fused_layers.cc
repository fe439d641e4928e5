#include "net/backends/torch/fused_layers.h"

#include <ATen/ops/_addmm_activation.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/cudnn_convolution_add_relu.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ne.h>
#include <ATen/ops/tensor.h>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "net/backends/cpu/folded_model.h"

namespace spar::net {
namespace {

// The stem reads whole bytes of planes, which also suits the tensor cores.
int PlaneBytes(const Encoding& board) { return (board.planes + 7) / 8; }

at::Tensor ToTensor(const cpu::Matrix& matrix) {
  return Borrow(matrix.values)
      .view({std::ssize(matrix.values) / matrix.outputs, matrix.outputs});
}

// From rows of taps and inputs, to [output][y][x][input].
at::Tensor KernelOf(const at::Tensor& matrix) {
  return matrix.reshape({3, 3, -1, matrix.size(1)}).permute({3, 0, 1, 2});
}

class Fuser {
 public:
  Fuser(const cpu::FoldedModel& model, at::ScalarType type) : type_(type) {
    AddStem(model);
    for (int i = 0; i < model.architecture.blocks; ++i) {
      AddBlock(absl::StrCat("blocks.", i), model.layers[2 * i],
               model.layers[(2 * i) + 1]);
    }
    AddHeads(model.layers.back(), model.heads, model.board);
  }

  TorchTensors weights() && { return std::move(weights_); }

 private:
  // Both copy, as the folded model does not last.
  void ForMaps(const std::string& name, const at::Tensor& tensor) {
    weights_[name] = tensor.to(type_, /*non_blocking=*/false, /*copy=*/true);
  }
  void ForPooled(const std::string& name, const at::Tensor& tensor) {
    weights_[name] = tensor.clone();
  }

  void AddNorm(const std::string& name, const cpu::Norm& norm) {
    ForMaps(name, Borrow(norm.scale).diag());
    ForMaps(name + "_bias", Borrow(norm.shift));
  }

  void AddStem(const cpu::FoldedModel& model) {
    const int padding = (8 * PlaneBytes(model.board)) - model.board.planes;
    ForMaps("stem.conv",
            at::constant_pad_nd(KernelOf(ToTensor(model.stem)), {0, padding}));
    ForPooled("stem.globals", ToTensor(model.globals));
    weights_["stem.bits"] =
        at::tensor({1, 2, 4, 8, 16, 32, 64, 128}).to(at::kByte);
  }

  void AddBlock(const std::string& name, const cpu::Layer& first,
                const cpu::Layer& second) {
    const at::Tensor joined = ToTensor(first.weights);
    const at::Tensor scale = Borrow(second.norm.scale);
    const int inner = second.inputs();
    AddNorm(name + ".act1", first.norm);
    ForMaps(name + ".conv1", KernelOf(joined.slice(1, 0, inner).mul(scale)));
    ForMaps(name + ".conv1_bias", Borrow(second.norm.shift));
    ForMaps(name + ".conv2", KernelOf(ToTensor(second.weights)));
    if (first.pool.outputs == 0) return;
    ForMaps(
        name + ".convg",
        KernelOf(joined.slice(1, inner).mul(Borrow(first.pool_norm.scale))));
    ForMaps(name + ".convg_bias", Borrow(first.pool_norm.shift));
    ForPooled(name + ".pool", ToTensor(first.pool).mul(scale));
  }

  void AddHeads(const cpu::Layer& last, const cpu::HeadWeights& heads,
                const Encoding& board) {
    const int policy = heads.policy_norm.channels();
    const at::Tensor joined = ToTensor(last.weights);
    const auto add_branch = [&](const std::string& name, int first,
                                const cpu::Norm& norm) {
      ForMaps(name,
              joined.narrow(1, first, norm.channels()).mul(Borrow(norm.scale)));
      ForMaps(name + "_bias", Borrow(norm.shift));
    };
    AddNorm("trunk.act", last.norm);
    add_branch("policy.conv", 0, heads.policy_norm);
    add_branch("policy.convg", policy, heads.pool_norm);
    add_branch("value.conv", 2 * policy, heads.value_norm);

    ForPooled("policy.pool",
              ToTensor(heads.pool).mul(Borrow(heads.policy_norm.scale)));
    ForMaps("policy.points", Borrow(heads.points).view({-1, policy}).t());
    if (board.policy_extras > 0)
      ForPooled("policy.extras", ToTensor(heads.extras));
    ForPooled("value.hidden", ToTensor(heads.hidden));
    ForPooled("value.hidden_bias", Borrow(heads.hidden_bias));
    ForPooled("value.outcomes", ToTensor(heads.results));
    ForPooled("value.outcomes_bias", Borrow(heads.results_bias));
    if (board.has_ownership)
      ForMaps("value.ownership", Borrow(heads.ownership).unsqueeze(1));
  }

  at::ScalarType type_;
  TorchTensors weights_;
};

// LibTorch takes maps and kernels that are channels last in this order.
at::Tensor ToNchw(const at::Tensor& x) { return x.permute({0, 3, 1, 2}); }
at::Tensor ToNhwc(const at::Tensor& x) {
  return x.permute({0, 2, 3, 1}).contiguous();
}

at::Tensor Convolve3x3(const at::Tensor& x, const at::Tensor& kernel,
                       const std::optional<at::Tensor>& bias = std::nullopt) {
  return ToNhwc(at::conv2d(ToNchw(x), ToNchw(kernel), bias, /*stride=*/1,
                           /*padding=*/1));
}

// relu(convolution + bias + share * addend), which cuDNN does in one kernel.
at::Tensor ConvolveAddRelu(const at::Tensor& x, const at::Tensor& kernel,
                           const at::Tensor& bias, const at::Tensor& addend,
                           double share) {
  if (!x.is_cuda())
    return Convolve3x3(x, kernel, bias).add_(addend, share).relu_();
  return ToNhwc(at::cudnn_convolution_add_relu(
      ToNchw(x), ToNchw(kernel), ToNchw(addend), share, bias, /*stride=*/{1, 1},
      /*padding=*/{1, 1}, /*dilation=*/{1, 1}, /*groups=*/1));
}

at::Tensor MeanOf(const at::Tensor& x) {
  return x.mean({1, 2}, /*keepdim=*/false, at::kFloat);
}

at::Tensor MeanAndMaxOf(const at::Tensor& x) {
  return at::cat({MeanOf(x), x.amax({1, 2}).to(at::kFloat)}, 1);
}

// A row for each position, as a bias for all the points of `maps`.
at::Tensor AtEveryPoint(const at::Tensor& rows, const at::Tensor& maps) {
  return rows.to(maps.scalar_type()).unsqueeze(1).unsqueeze(2);
}

}  // namespace

TorchTensors FuseWeights(const Model& model, const Encoding& board,
                         at::ScalarType type) {
  if (board.has_board()) return Fuser(cpu::Fold(model, board), type).weights();
  return TensorsOf(model, at::kCPU);
}

FusedLayers::FusedLayers(const Architecture& architecture,
                         const Encoding& board, TorchTensors weights)
    : architecture_(architecture),
      board_(board),
      weights_(std::move(weights)) {}

int FusedLayers::RowSize(const Encoding& board) {
  return board.policy_size() + board.outcomes + (board.has_score ? 1 : 0) +
         (board.has_ownership ? board.points() : 0);
}

void FusedLayers::Run(const at::Tensor& points, const at::Tensor& globals,
                      const at::Tensor& outputs) const {
  if (board_.has_board()) {
    const at::Tensor x = Stem(points, globals);
    for (int i = 0; i < architecture_.blocks; ++i) Block(i, x);
    outputs.copy_(Heads(x));
    return;
  }
  at::Tensor x = globals;
  for (int i = 0; i < architecture_.blocks; ++i)
    x = LinearRelu(HiddenLayerName(i), x);
  outputs.copy_(Linear("value.outcomes", x));
}

at::Tensor FusedLayers::Stem(const at::Tensor& points,
                             const at::Tensor& globals) const {
  const at::Tensor& kernel = weights_.at("stem.conv");
  const at::Tensor bits = points.view(at::kByte)
                              .view({-1, board_.height, board_.width, 4, 1})
                              .slice(3, 0, PlaneBytes(board_))
                              .bitwise_and(weights_.at("stem.bits"));
  at::Tensor planes = at::empty(bits.sizes(), kernel.options());
  at::ne_out(planes, bits, 0);
  const at::Tensor x = Convolve3x3(planes.flatten(3), kernel);
  return x.add_(AtEveryPoint(globals.mm(weights_.at("stem.globals")), x));
}

void FusedLayers::Block(int index, const at::Tensor& x) const {
  const std::string block = absl::StrCat("blocks.", index);
  const auto weight = [&](const char* name) {
    return weights_.at(block + name);
  };
  const at::Tensor a = Pointwise(block + ".act1", x);
  // With nothing to add, cuDNN is still given finite values to add none of.
  at::Tensor addend = a;
  const bool pools = architecture_.IsPoolingBlock(index);
  if (pools) {
    const at::Tensor pooled = MeanAndMaxOf(
        Convolve3x3(a, weight(".convg"), weight(".convg_bias")).relu_());
    addend = AtEveryPoint(pooled.mm(weight(".pool")), a)
                 .expand({-1, board_.height, board_.width, -1})
                 .contiguous();
  }
  const at::Tensor inner = ConvolveAddRelu(
      a, weight(".conv1"), weight(".conv1_bias"), addend, pools ? 1 : 0);
  x.add_(Convolve3x3(inner, weight(".conv2")));
}

at::Tensor FusedLayers::Heads(const at::Tensor& x) const {
  const at::Tensor y = Pointwise("trunk.act", x);
  std::vector<at::Tensor> parts;
  const auto add_projection = [&](const char* name, const at::Tensor& maps) {
    parts.push_back(maps.flatten(0, 2)
                        .mm(weights_.at(name))
                        .view({maps.size(0), -1})
                        .to(at::kFloat));
  };

  const at::Tensor pooled = MeanAndMaxOf(Pointwise("policy.convg", y));
  add_projection(
      "policy.points",
      Linear("policy.conv", y.flatten(0, 2))
          .unflatten(0, y.sizes().slice(0, 3))
          .add_(AtEveryPoint(pooled.mm(weights_.at("policy.pool")), y))
          .relu_());
  if (board_.policy_extras > 0)
    parts.push_back(pooled.mm(weights_.at("policy.extras")));

  const at::Tensor value = Pointwise("value.conv", y);
  parts.push_back(
      Linear("value.outcomes", LinearRelu("value.hidden", MeanOf(value))));
  if (board_.has_ownership) add_projection("value.ownership", value);
  return at::cat(parts, 1);
}

at::Tensor FusedLayers::Linear(const std::string& name,
                               const at::Tensor& x) const {
  return at::addmm(weights_.at(name + "_bias"), x, weights_.at(name));
}

at::Tensor FusedLayers::LinearRelu(const std::string& name,
                                   const at::Tensor& x) const {
  return at::_addmm_activation(weights_.at(name + "_bias"), x,
                               weights_.at(name));
}

at::Tensor FusedLayers::Pointwise(const std::string& name,
                                  const at::Tensor& x) const {
  return LinearRelu(name, x.flatten(0, 2)).unflatten(0, x.sizes().slice(0, 3));
}

}  // namespace spar::net
