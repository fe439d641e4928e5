#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/huber_loss.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>

#include <utility>
#include <vector>

#include "net/torch/gradient_pass.h"
#include "net/torch/layers.h"
#include "net/torch/runtime.h"

namespace spar {
namespace {

at::Tensor TargetFor(const at::Tensor& head, std::span<const float> values) {
  return Borrow(values).view(head.sizes()).to(head.device());
}

at::Tensor CrossEntropy(const at::Tensor& logits, const at::Tensor& target) {
  return logits.log_softmax(1).mul(target).sum().div(-logits.size(0));
}

at::Tensor Huber(const at::Tensor& score, const at::Tensor& target) {
  return at::huber_loss(score, target);
}

// As (1 + tanh(x)) / 2 is sigmoid(2x).
at::Tensor OwnershipLoss(const at::Tensor& raw, const at::Tensor& target) {
  return at::binary_cross_entropy_with_logits(raw.mul(2), target.add(1).div(2));
}

// In the order of the fields of Losses.
at::Tensor LossVector(const Heads& heads, const Samples& samples) {
  const auto loss = [&](auto function, const at::Tensor& head,
                        std::span<const float> target) {
    return head.defined() ? function(head, TargetFor(head, target))
                          : at::zeros({}, heads.outcomes.options());
  };
  return at::stack({loss(CrossEntropy, heads.policy, samples.policy),
                    loss(CrossEntropy, heads.reply, samples.reply),
                    loss(CrossEntropy, heads.outcomes, samples.outcomes),
                    loss(Huber, heads.score, samples.score),
                    loss(OwnershipLoss, heads.ownership, samples.ownership)});
}

class AutogradPass final : public GradientPass {
 public:
  AutogradPass(ParameterLayout layout, const Losses& loss_weights,
               at::ScalarType type)
      : layout_(std::move(layout)),
        trained_(layout_.End(Parameter::Role::kScaleOrBias)),
        loss_weights_{loss_weights.policy, loss_weights.reply,
                      loss_weights.value, loss_weights.score,
                      loss_weights.ownership},
        has_reply_(loss_weights.reply != 0),
        type_(type) {}

  Losses Run(const Samples& samples, const at::Tensor& weights,
             const at::Tensor& gradient) override {
    const at::Tensor leaf = weights.slice(0, 0, trained_).detach();
    leaf.requires_grad_();
    const at::Tensor losses =
        LossVector(Forward(samples, leaf, gradient), samples);
    losses.backward(TargetFor(losses, loss_weights_));
    gradient.slice(0, 0, trained_).copy_(leaf.grad());
    const at::Tensor fetched = losses.detach().cpu();
    const std::span<const float> loss = ValuesOf(fetched);
    return {loss[0], loss[1], loss[2], loss[3], loss[4]};
  }

  void Measure(const Samples& samples, const at::Tensor& weights,
               const at::Tensor& gradient) override {
    Forward(samples, weights.slice(0, 0, trained_), gradient);
  }

 private:
  Heads Forward(const Samples& samples, const at::Tensor& trained,
                const at::Tensor& gradient) const {
    TorchTensors tensors = Name(trained, gradient.slice(0, trained_).zero_());
    if (!has_reply_) tensors.erase("reply.points");
    const TorchLayers layers(layout_.architecture(), layout_.encoding(),
                             std::move(tensors), type_,
                             TorchLayers::Statistics::kOfBatch);
    return layers.Run(Borrow(samples.points).to(trained.device()),
                      Borrow(samples.globals).to(trained.device()));
  }

  TorchTensors Name(const at::Tensor& trained,
                    const at::Tensor& statistics) const {
    std::vector<int64_t> sizes;
    for (const Parameter& parameter : layout_.parameters()) {
      if (parameter.role != Parameter::Role::kStatistic)
        sizes.push_back(parameter.size);
    }
    // One split has one node in the graph, where slices would have one each.
    const std::vector<at::Tensor> parts = trained.split_with_sizes(sizes);
    TorchTensors tensors;
    for (const Parameter& parameter : layout_.parameters()) {
      const size_t index = tensors.size();
      // A statistic gets its own version counter, as the norms write to it.
      tensors[parameter.name] =
          index < parts.size()
              ? parts[index].view(parameter.shape)
              : statistics
                    .narrow(0, parameter.offset - trained_, parameter.size)
                    .variable_data();
    }
    return tensors;
  }

  ParameterLayout layout_;
  int64_t trained_;
  std::vector<float> loss_weights_;
  bool has_reply_;
  at::ScalarType type_;
};

}  // namespace

std::unique_ptr<GradientPass> NewAutogradPass(const ParameterLayout& layout,
                                              const Losses& loss_weights,
                                              at::ScalarType type) {
  return std::make_unique<AutogradPass>(layout, loss_weights, type);
}

}  // namespace spar
