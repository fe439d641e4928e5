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

// As in backprop::ListedCrossEntropy.
at::Tensor AmongListedMoves(const at::Tensor& logits,
                            const at::Tensor& target) {
  constexpr float kRuledOut = -1e4F;
  return logits.masked_fill(target.eq(0), kRuledOut);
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
        convolutions_(layout_.End(Parameter::Role::kBlockConvolution)),
        trained_(layout_.End(Parameter::Role::kScaleOrBias)),
        loss_weights_(VectorOf(loss_weights).to(device)),
        has_reply_(loss_weights.reply != 0),
        type_(type) {}

  at::Tensor Run(const TorchTensors& batch, const at::Tensor& weights,
                 const at::Tensor& gradient, const BlockDone& done) override {
    const at::Tensor rest =
        weights.slice(0, convolutions_, trained_).detach().requires_grad_();
    const TorchTensors tensors = Name(weights, rest, gradient);

    // Each convolution is a leaf of its own, which autograd serves at once.
    std::vector<int> awaited(layout_.architecture().blocks);
    for (const Parameter& parameter : layout_.parameters()) {
      if (parameter.role != Parameter::Role::kBlockConvolution) break;
      const int block = parameter.block;
      if (block != Parameter::kNoBlock) ++awaited[block];
      tensors.at(parameter.name)
          .requires_grad_()
          .register_hook([&, block](const at::Tensor& found) {
            PartOf(gradient, parameter).copy_(found);
            if (done && block != Parameter::kNoBlock && --awaited[block] == 0)
              done(block);
          });
    }
    Heads heads = Forward(batch, tensors);
    if (layout_.architecture().nnue)
      heads.policy = AmongListedMoves(heads.policy, batch.at("policy"));
    const at::Tensor losses = LossVector(heads, batch);
    losses.backward(loss_weights_);
    gradient.slice(0, convolutions_, trained_).copy_(rest.grad());
    return losses.detach();
  }

  void Measure(const TorchTensors& batch, const at::Tensor& weights,
               const at::Tensor& gradient) override {
    Forward(batch,
            Name(weights, weights.slice(0, convolutions_, trained_), gradient));
  }

 private:
  static at::Tensor PartOf(const at::Tensor& vector,
                           const Parameter& parameter) {
    return vector.narrow(0, parameter.offset, parameter.size)
        .view(parameter.shape);
  }

  Heads Forward(const TorchTensors& batch, TorchTensors tensors) const {
    if (!has_reply_) tensors.erase("reply.points");
    const TorchLayers layers(layout_.architecture(), layout_.encoding(),
                             std::move(tensors), type_,
                             TorchLayers::Statistics::kOfBatch);
    return layers.Run(batch.at("points"), batch.at("globals"));
  }

  // `rest` holds what is trained beside the blocks' convolutions. The
  // statistics lie in `gradient`, and start at zero.
  TorchTensors Name(const at::Tensor& weights, const at::Tensor& rest,
                    const at::Tensor& gradient) const {
    gradient.slice(0, trained_).zero_();
    TorchTensors tensors;
    std::vector<const Parameter*> others;
    std::vector<int64_t> sizes;
    for (const Parameter& parameter : layout_.parameters()) {
      if (parameter.role == Parameter::Role::kBlockConvolution) {
        tensors[parameter.name] = PartOf(weights, parameter).detach();
      } else if (parameter.role == Parameter::Role::kStatistic) {
        // It gets its own version counter, as the norms write to it.
        tensors[parameter.name] = PartOf(gradient, parameter).variable_data();
      } else {
        others.push_back(&parameter);
        sizes.push_back(parameter.padded_size());
      }
    }
    // One split has one node in the graph, where slices would have one each.
    const std::vector<at::Tensor> parts = rest.split_with_sizes(sizes);
    for (size_t i = 0; i < parts.size(); ++i) {
      const Parameter& parameter = *others[i];
      const at::Tensor part = parts[i].numel() > parameter.size
                                  ? parts[i].slice(0, 0, parameter.size)
                                  : parts[i];
      tensors[parameter.name] = part.view(parameter.shape);
    }
    return tensors;
  }

  ParameterLayout layout_;
  int64_t convolutions_;  // The ends of those parts of a vector.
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
