#ifndef SPAR_NET_TRAINING_BACKPROP_WEIGHTS_H_
#define SPAR_NET_TRAINING_BACKPROP_WEIGHTS_H_

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "net/training/backprop/matrix.h"
#include "net/training/backprop/multiply.h"
#include "net/training/backprop/parameters.h"

namespace spar::backprop {

// A layer's working copy of its parameters, with a column for each output.
struct Weights {
  // y = x * values, as a dense layer.
  void Forward(const Matrix& x, const Matrix& y,
               Write write = Write::kReplace) const {
    Multiply(x, values, y, write);
  }

  // Adds to the weights' gradient, and works out that of x.
  void Backward(const Matrix& x, const Matrix& y_gradient,
                const Matrix& x_gradient, Write write = Write::kReplace) const {
    MultiplyTransposed(x, y_gradient, gradient, Write::kAdd);
    Multiply(y_gradient, transposed, x_gradient, write);
  }

  std::vector<Parameter> parts;
  Buffer values;
  Buffer transposed;
  Buffer gradient;
};

// Moves all the layers' weights in from one vector, and their gradients out to
// another.
class WeightStore {
 public:
  explicit WeightStore(const ParameterLayout& layout) : layout_(layout) {}

  // Tensors that read the same inputs, side by side. Valid as long as the
  // store.
  const Weights& Join(const std::vector<std::string>& names);
  const Weights& Get(const std::string& name) { return Join({name}); }

  // Also zeroes the gradients.
  void Load(std::span<const float> weights) const;
  // Writes zeros for tensors that no layer uses.
  void Store(std::span<float> gradient) const;

 private:
  const ParameterLayout& layout_;
  std::deque<Weights> all_;
};

}  // namespace spar::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_WEIGHTS_H_
