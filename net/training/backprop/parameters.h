#ifndef SPAR_NET_TRAINING_BACKPROP_PARAMETERS_H_
#define SPAR_NET_TRAINING_BACKPROP_PARAMETERS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/encoding.h"
#include "net/model/architecture.h"
#include "net/model/model.h"

namespace spar {

using NamedTensors = std::map<std::string, Tensor, std::less<>>;

// One tensor's place in a vector that holds them all.
struct Parameter {
  // How a tensor is trained. The vector holds the roles in this order.
  enum class Role : uint8_t {
    kBlockConvolution,  // Or a perceptron's hidden layer.
    kWeight,
    kScaleOrBias,
    kStatistic,
  };

  std::string name;
  std::vector<int64_t> shape;
  Role role;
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

}  // namespace spar

#endif  // SPAR_NET_TRAINING_BACKPROP_PARAMETERS_H_
