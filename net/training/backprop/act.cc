#include "net/training/backprop/act.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "net/model/architecture.h"
#include "net/training/backprop/pointwise.h"

namespace spar::net::backprop {

Act::Act(WeightStore& store, const std::string& name, Maps input, Maps gradient,
         std::optional<Maps> residual)
    : scale_(store.Get(name + ".scale")),
      bias_(store.Get(name + ".bias")),
      mean_(store.Get(name + ".mean")),
      variance_(store.Get(name + ".variance")),
      input_(input),
      gradient_(gradient),
      residual_(residual),
      terms_(kTerms, input.channels()),
      output_(input.points, input.channels()) {}

void Act::Observe(int board) const {
  Loops().add_moments(input_[board], terms_[kSum], terms_[kProduct]);
}

void Act::Settle() const {
  const auto count = static_cast<float>(input_.all.rows);
  for (int c = 0; c < terms_.columns; ++c) {
    const float mean = std::exchange(terms_[kSum][c], 0) / count;
    const float square = std::exchange(terms_[kProduct][c], 0) / count;
    const float variance = std::max(square - (mean * mean), 0.0F);
    terms_[kMean][c] = mean;
    terms_[kInverseDeviation][c] = 1 / std::sqrt(variance + kNormEpsilon);
    terms_[kGain][c] = scale_.values[0][c] * terms_[kInverseDeviation][c];
    terms_[kOffset][c] = bias_.values[0][c] - (mean * terms_[kGain][c]);
    mean_.gradient[0][c] = mean;
    variance_.gradient[0][c] = variance * count / std::max(count - 1, 1.0F);
  }
}

Matrix Act::Activate(int board) const {
  Loops().activate(input_[board], terms_[kGain], terms_[kOffset], output_);
  return output_;
}

void Act::Gate(int board) const {
  Loops().gate(input_[board], terms_[kGain], terms_[kOffset], gradient_[board],
               terms_[kSum], terms_[kProduct]);
}

void Act::SettleGradient() const {
  const auto count = static_cast<float>(input_.all.rows);
  for (int c = 0; c < terms_.columns; ++c) {
    const float mean = terms_[kMean][c];
    const float inverse_deviation = terms_[kInverseDeviation][c];
    const float sum = std::exchange(terms_[kSum][c], 0);
    const float product = std::exchange(terms_[kProduct][c], 0);
    const float scale_gradient = (product - (mean * sum)) * inverse_deviation;
    bias_.gradient[0][c] = sum;
    scale_.gradient[0][c] = scale_gradient;
    // Each input also moves the batch's variance and its mean.
    const float share = -terms_[kGain][c] / count;
    terms_[kSlope][c] = share * scale_gradient * inverse_deviation;
    terms_[kShift][c] = (share * sum) - (terms_[kSlope][c] * mean);
  }
}

Matrix Act::Propagate(int board) const {
  const Matrix out = residual_.value_or(gradient_)[board];
  Loops().propagate(input_[board], gradient_[board], terms_[kGain],
                    terms_[kSlope], terms_[kShift], out,
                    residual_.has_value() ? Write::kAdd : Write::kReplace);
  return out;
}

}  // namespace spar::net::backprop
