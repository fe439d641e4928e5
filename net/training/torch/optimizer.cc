#include "net/training/torch/optimizer.h"

#include <algorithm>
#include <cmath>

namespace spar::net {
namespace {

constexpr double kMuonMomentum = 0.95;
constexpr int kNewtonSchulzSteps = 5;
// The root mean square of a typical AdamW update, which Muon's is given too.
constexpr double kUpdateSize = 0.2;

constexpr double kAdamMomentum = 0.9;
constexpr double kAdamSquaresMomentum = 0.99;
constexpr double kAdamEpsilon = 1e-8;

// For each tall matrix X of a stack, the small square Q that brings the
// singular values of XQ close to 1. A Newton-Schulz step multiplies X by a
// polynomial in X'X, so the steps need only follow X'X, which is far smaller.
at::Tensor Orthogonalizer(const at::Tensor& x) {
  constexpr double kConstant = 3.4445;
  constexpr double kLinear = -4.7750;
  constexpr double kQuadratic = 2.0315;
  const auto diagonal = [](const at::Tensor& m) { return m.diagonal(0, 1, 2); };

  at::Tensor gram = x.mT().bmm(x);
  const at::Tensor inverse_norm =
      diagonal(gram).sum(1).add_(1e-30).rsqrt_().view({-1, 1, 1});
  gram.mul_(inverse_norm.square());
  at::Tensor product;
  for (int i = 0; i < kNewtonSchulzSteps; ++i) {
    const at::Tensor factor = gram.baddbmm(gram, gram, kLinear, kQuadratic);
    diagonal(factor).add_(kConstant);
    product = i == 0 ? factor.mul(inverse_norm) : product.bmm(factor);
    if (i + 1 < kNewtonSchulzSteps) gram = factor.bmm(gram).bmm(factor);
  }
  return product;
}

}  // namespace

Optimizer::Optimizer(const ParameterLayout& layout, float weight_decay,
                     UpdateRule rule)
    : muon_end_(layout.End(Parameter::Role::kBlockConvolution)),
      decay_end_(layout.End(Parameter::Role::kWeight)),
      adam_end_(layout.End(Parameter::Role::kScaleOrBias)),
      weight_decay_(weight_decay),
      rule_(rule) {
  for (const Parameter& parameter : layout.parameters()) {
    if (parameter.role != Parameter::Role::kBlockConvolution) break;
    const int64_t columns = parameter.shape.back();
    const int64_t rows = parameter.size / columns;
    if (stacks_.empty() || stacks_.back().rows != rows ||
        stacks_.back().columns != columns) {
      stacks_.push_back({parameter.offset, 0, rows, columns});
    }
    ++stacks_.back().count;
  }
}

Optimizer::Rates Optimizer::RatesFor(const StepOptions& options,
                                     int64_t step) const {
  const auto filled = [step](double momentum) {
    return 1 - std::pow(momentum, step);
  };
  Rates rates = {};
  rates[kDecay] = options.learning_rate * weight_decay_;
  rates[kMuonRate] = options.learning_rate;
  rates[kMuonShare] = 1 - kMuonMomentum;
  rates[kAdamRate] = options.learning_rate / filled(kAdamMomentum);
  rates[kAdamShare] = 1 - kAdamMomentum;
  rates[kSquaresShare] = 1 - kAdamSquaresMomentum;
  rates[kSquaresScale] = 1 / filled(kAdamSquaresMomentum);
  // Its usual momentum is a sum, where AdamW's is a mean.
  rates[kSgdRate] = options.learning_rate / (1 - kAdamMomentum);
  rates[kAverageShare] = options.average_rate;
  return rates;
}

void Optimizer::Step(const at::Tensor& gradient, const at::Tensor& rates,
                     const TrainingState& state) const {
  state.weights.slice(0, 0, decay_end_).mul_(rates[kDecay].neg().add_(1));
  if (rule_ == UpdateRule::kSgd) {
    Sgd(gradient, rates, state);
  } else {
    Muon(gradient, rates, state);
    Adam(gradient, rates, state);
  }
  state.average.slice(0, 0, adam_end_)
      .lerp_(state.weights.slice(0, 0, adam_end_), rates[kAverageShare]);
}

void Optimizer::Muon(const at::Tensor& gradient, const at::Tensor& rates,
                     const TrainingState& state) const {
  const at::Tensor directions = gradient.slice(0, 0, muon_end_);
  const at::Tensor momentum = state.momentum.slice(0, 0, muon_end_);
  momentum.lerp_(directions, rates[kMuonShare]);
  directions.lerp_(momentum, kMuonMomentum);  // Nesterov's look ahead.
  for (const Stack& stack : stacks_) {
    const auto part = [&](const at::Tensor& vector) {
      return vector
          .narrow(0, stack.offset, stack.count * stack.rows * stack.columns)
          .view({stack.count, stack.rows, stack.columns});
    };
    const at::Tensor direction = part(gradient);
    const double scale =
        kUpdateSize * std::sqrt(std::max(stack.rows, stack.columns));
    const bool tall = stack.rows >= stack.columns;
    const at::Tensor square = Orthogonalizer(tall ? direction : direction.mT())
                                  .mul_(rates[kMuonRate]);
    part(state.weights)
        .baddbmm_(tall ? direction : square, tall ? square : direction, 1,
                  -scale);
  }
}

void Optimizer::Adam(const at::Tensor& gradient, const at::Tensor& rates,
                     const TrainingState& state) const {
  const auto part = [&](const at::Tensor& vector) {
    return vector.slice(0, muon_end_, adam_end_);
  };
  const at::Tensor momentum =
      part(state.momentum).lerp_(part(gradient), rates[kAdamShare]);
  const at::Tensor squares =
      part(state.squares).lerp_(part(gradient).square(), rates[kSquaresShare]);
  const at::Tensor size =
      squares.mul(rates[kSquaresScale]).sqrt_().add_(kAdamEpsilon);
  part(state.weights).addcdiv_(momentum.mul(rates[kAdamRate]), size, -1);
}

void Optimizer::Sgd(const at::Tensor& gradient, const at::Tensor& rates,
                    const TrainingState& state) const {
  const auto part = [&](const at::Tensor& vector) {
    return vector.slice(0, 0, adam_end_);
  };
  const at::Tensor momentum =
      part(state.momentum).lerp_(part(gradient), rates[kAdamShare]);
  part(state.squares).lerp_(part(gradient).square(), rates[kSquaresShare]);
  part(state.weights).sub_(momentum.mul(rates[kSgdRate]));
}

}  // namespace spar::net
