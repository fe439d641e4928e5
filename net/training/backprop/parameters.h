#ifndef SPAR_NET_TRAINING_BACKPROP_PARAMETERS_H_
#define SPAR_NET_TRAINING_BACKPROP_PARAMETERS_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/encoding.h"
#include "net/model/architecture.h"
#include "net/model/model.h"
#include "net/training/backprop/matrix.h"
#include "net/training/backprop/multiply.h"

namespace spar::net {

using NamedTensors = std::map<std::string, Tensor, std::less<>>;

// One tensor's place in a vector that holds them all.
struct Parameter {
  // How a tensor is trained. The vector holds the roles in this order.
  enum class Role : uint8_t {
    kBlockConvolution,  // Or an MLP's hidden layer.
    kWeight,
    kScaleOrBias,
    kStatistic,
  };

  static constexpr int kNoBlock = -1;

  std::string name;
  std::vector<int64_t> shape;
  Role role;
  int block = kNoBlock;  // Of a residual block's convolution.
  int64_t offset = 0;
  int64_t size = 0;

  // With the zeros that bring the next tensor to a multiple of 64 bytes. cuDNN
  // and cuBLAS read 16 bytes at once, and fault at an address that is not one.
  int64_t padded_size() const { return (size + 15) / 16 * 16; }
};

// Lays a network's tensors end to end, so that weights, gradients and the
// optimiser's state are each one vector. Beside the model's own tensors there
// is the reply head, `reply.points` and `reply.extras`. Block convolutions of
// one shape are neighbours.
class ParameterLayout {
 public:
  ParameterLayout(const Architecture& architecture, const Encoding& encoding);

  const Architecture& architecture() const { return architecture_; }
  const Encoding& encoding() const { return encoding_; }
  std::span<const Parameter> parameters() const { return parameters_; }

  // The layout must have it.
  const Parameter& Find(const std::string& name) const;

  int64_t size() const { return End(Parameter::Role::kStatistic); }
  // The offset just past the last tensor of this role, and its padding.
  int64_t End(Parameter::Role role) const;

  // A tensor that is missing becomes zeros. The rest must have their shapes.
  std::vector<float> Flatten(const NamedTensors& tensors) const;
  NamedTensors Split(std::span<const float> values) const;

 private:
  Architecture architecture_;
  Encoding encoding_;
  std::vector<Parameter> parameters_;
};

}  // namespace spar::net

namespace spar::net::backprop {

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
  // The convolutions of one block.
  void StoreBlock(int block, std::span<float> gradient) const;
  // All else, with zeros for tensors that no layer uses. It does not touch the
  // blocks' parts, which another thread may be reading.
  void StoreRest(std::span<float> gradient) const;

 private:
  const ParameterLayout& layout_;
  std::deque<Weights> all_;
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_PARAMETERS_H_
