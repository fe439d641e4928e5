#ifndef SPAR_NET_TRAINING_BACKPROP_ACT_H_
#define SPAR_NET_TRAINING_BACKPROP_ACT_H_

#include <optional>
#include <string>

#include "net/training/backprop/matrix.h"
#include "net/training/backprop/parameters.h"

namespace spar::net::backprop {

// A batch normalisation and a ReLU, taken a board at a time so that the layers
// on either side can do it while the board is in cache. Its output is never
// stored. Each way through has two phases, as each needs sums over the batch:
//
//   forward   Observe every board, Settle, then Activate any board
//   backward  Gate every board, SettleGradient, then Propagate each board once
class Act {
 public:
  // The next layer puts the output's gradient in `gradient`. That of the input
  // replaces it, unless there is a `residual` gradient to add it to.
  Act(WeightStore& store, const std::string& name, Maps input, Maps gradient,
      std::optional<Maps> residual = std::nullopt);

  const Maps& input() const { return input_; }
  const Maps& gradient() const { return gradient_; }

  void Observe(int board) const;
  void Settle() const;
  // The result lasts until the next call.
  Matrix Activate(int board) const;

  void Gate(int board) const;
  void SettleGradient() const;
  // Returns the input's gradient.
  Matrix Propagate(int board) const;

 private:
  // Rows of `terms_`, each with a value for every channel.
  enum Term : uint8_t {
    kSum,
    kProduct,
    kMean,
    kInverseDeviation,
    kGain,
    kOffset,
    kSlope,
    kShift,
    kTerms,
  };

  const Weights& scale_;
  const Weights& bias_;
  const Weights& mean_;
  const Weights& variance_;
  Maps input_;
  Maps gradient_;
  std::optional<Maps> residual_;
  Buffer terms_;
  Buffer output_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_ACT_H_
