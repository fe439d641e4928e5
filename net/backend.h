#ifndef SPAR_NET_BACKEND_H_
#define SPAR_NET_BACKEND_H_

#include <memory>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "base/encoding.h"

namespace spar {

// A batch of positions, laid end to end in each span.
struct Inputs {
  int count = 0;
  std::span<const PointBits> points;
  std::span<const float> globals;
};

// Room for a batch of the network's raw outputs.
struct Outputs {
  std::span<float> policy;     // Logits.
  std::span<float> outcomes;   // Logits.
  std::span<float> score;      // In score units; empty if the game has none.
  std::span<float> ownership;  // Before tanh; empty if not wanted.
};

// Evaluates batches of any size, for one thread at a time. On a CPU it works
// in the calling thread alone.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual absl::Status Evaluate(const Inputs& inputs,
                                const Outputs& outputs) = 0;
};

// A model made ready for one board size on one device. Thread-safe.
class Network {
 public:
  virtual ~Network() = default;

  // The back end shares this network's weights, and may outlive it.
  virtual std::unique_ptr<Backend> NewBackend() const = 0;

  virtual std::string backend_name() const = 0;  // Such as "winograd".
  virtual std::string precision() const = 0;     // Such as "float32".
};

}  // namespace spar

#endif  // SPAR_NET_BACKEND_H_
