#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/huber_loss.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include <utility>
#include <vector>

#include "net/backends/torch/layers.h"
#include "net/backends/torch/runtime.h"
#include "net/training/backprop/losses.h"
#include "net/training/torch/gradient_pass.h"

namespace spar::net {
namespace {

at::Tensor CrossEntropy(const at::Tensor& logits, const at::Tensor& target) {
  return logits.log_softmax(1).mul(target).sum().div(-logits.size(0));
}

at::Tensor ScoreLoss(const at::Tensor& score, const at::Tensor& target) {
  return at::huber_loss(score.div(backprop::kHuberUnit),
                        target.div(backprop::kHuberUnit))
      .mul(backprop::kScoreLossFactor);
}

// As (1 + tanh(x)) / 2 is sigmoid(2x).
at::Tensor OwnershipLoss(const at::Tensor& raw, const at::Tensor& target) {
  return at::binary_cross_entropy_with_logits(raw.mul(2), target.add(1).div(2));
}

// In the order of the fields of Losses.
at::Tensor LossVector(const Heads& heads, const TorchTensors& batch) {
  const auto loss = [&](auto function, const at::Tensor& head,
                        const char* target) {
    return head.defined() ? function(head, batch.at(target))
                          : at::zeros({}, heads.outcomes.options());
  };
  return at::stack({loss(CrossEntropy, heads.policy, "policy"),
                    loss(CrossEntropy, heads.reply, "reply"),
                    loss(CrossEntropy, heads.outcomes, "outcomes"),
                    loss(ScoreLoss, heads.score, "score"),
                    loss(OwnershipLoss, heads.ownership, "ownership")});
}

class AutogradPass final : public GradientPass {
 public:
  AutogradPass(ParameterLayout layout, const Losses& loss_weights,
               at::Device device, at::ScalarType type)
      : layout_(std::move(layout)),
        trained_(layout_.End(Parameter::Role::kScaleOrBias)),
        loss_weights_(VectorOf(loss_weights).to(device)),
        has_reply_(loss_weights.reply != 0),
        type_(type) {}

  at::Tensor Run(const TorchTensors& batch, const at::Tensor& weights,
                 const at::Tensor& gradient) override {
    const at::Tensor leaf = weights.slice(0, 0, trained_).detach();
    leaf.requires_grad_();
    const at::Tensor losses = LossVector(Forward(batch, leaf, gradient), batch);
    losses.backward(loss_weights_);
    gradient.slice(0, 0, trained_).copy_(leaf.grad());
    return losses.detach();
  }

  void Measure(const TorchTensors& batch, const at::Tensor& weights,
               const at::Tensor& gradient) override {
    Forward(batch, weights.slice(0, 0, trained_), gradient);
  }

 private:
  Heads Forward(const TorchTensors& batch, const at::Tensor& trained,
                const at::Tensor& gradient) const {
    TorchTensors tensors = Name(trained, gradient.slice(0, trained_).zero_());
    if (!has_reply_) tensors.erase("reply.points");
    const TorchLayers layers(layout_.architecture(), layout_.encoding(),
                             std::move(tensors), type_,
                             TorchLayers::Statistics::kOfBatch);
    return layers.Run(batch.at("points"), batch.at("globals"));
  }

  TorchTensors Name(const at::Tensor& trained,
                    const at::Tensor& statistics) const {
    std::vector<int64_t> sizes;
    for (const Parameter& parameter : layout_.parameters()) {
      if (parameter.role != Parameter::Role::kStatistic)
        sizes.push_back(parameter.padded_size());
    }
    // One split has one node in the graph, where slices would have one each.
    const std::vector<at::Tensor> parts = trained.split_with_sizes(sizes);
    TorchTensors tensors;
    for (const Parameter& parameter : layout_.parameters()) {
      const size_t index = tensors.size();
      // A statistic gets its own version counter, as the norms write to it.
      at::Tensor part =
          index < parts.size()
              ? parts[index]
              : statistics
                    .narrow(0, parameter.offset - trained_, parameter.size)
                    .variable_data();
      if (part.numel() > parameter.size)
        part = part.slice(0, 0, parameter.size);
      tensors[parameter.name] = part.view(parameter.shape);
    }
    return tensors;
  }

  ParameterLayout layout_;
  int64_t trained_;
  at::Tensor loss_weights_;
  bool has_reply_;
  at::ScalarType type_;
};

}  // namespace

std::unique_ptr<GradientPass> NewAutogradPass(const ParameterLayout& layout,
                                              const Losses& loss_weights,
                                              at::Device device,
                                              at::ScalarType type) {
  return std::make_unique<AutogradPass>(layout, loss_weights, device, type);
}

}  // namespace spar::net
