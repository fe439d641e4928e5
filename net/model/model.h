#ifndef SPAR_NET_MODEL_MODEL_H_
#define SPAR_NET_MODEL_MODEL_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/encoding.h"
#include "base/random.h"
#include "net/model/architecture.h"

namespace spar::net {

struct Tensor {
  std::vector<int64_t> shape;
  std::vector<float> values;  // The last dimension runs fastest.

  bool operator==(const Tensor&) const = default;
};

// A few real positions, in the model's own encoding, with which any process
// can quantise the network and measure what that costs.
struct Probes {
  int count = 0;
  std::vector<PointBits> points;
  std::vector<float> globals;

  bool operator==(const Probes&) const = default;
};

// A network and all that is needed to play with it.
struct Model {
  // The origin of one that NewModel has made.
  static constexpr const char* kUntrained = "untrained";

  std::string game;    // The name of the game it was trained on.
  std::string origin;  // Where it comes from, in words.
  Encoding encoding;
  Architecture architecture;
  std::map<std::string, Tensor, std::less<>> tensors;  // As in TensorSpecs.
  Probes probes;                                       // May be empty.

  bool operator==(const Model&) const = default;
};

// An untrained network, ready for training.
Model NewModel(std::string game, const Encoding& encoding,
               const Architecture& architecture, Random& random);

// Says which size is out of range.
absl::Status CheckEncoding(const Encoding& encoding);

// Whether the tensors are those of the architecture, with finite values.
absl::Status CheckModel(const Model& model);

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_MODEL_H_
