#ifndef SPAR_NET_BACKENDS_BACKEND_H_
#define SPAR_NET_BACKENDS_BACKEND_H_

#include <memory>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "base/encoding.h"
#include "base/status.h"

namespace spar::net {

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

class Network;

// Evaluates one position at a time, for a search that cannot wait for a batch.
// Its answers do not depend on what it was asked before.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // Writes the logits of the outcomes. It is the quicker, the more the position
  // is like the last with the same `side`, which is 0 or 1.
  virtual void Evaluate(int side, std::span<const PointBits> points,
                        std::span<const float> globals,
                        std::span<float> outcomes) = 0;
  // Of the position that was evaluated last.
  virtual float PolicyLogit(int index) const = 0;
};

// Evaluates batches of any size, one at a time and for one thread at a time.
class Backend {
 public:
  // Waits for a batch that is still under way.
  virtual ~Backend() = default;

  // Starts a batch, whose spans are not to be touched until Collect returns. A
  // backend on a CPU does all the work here, in the calling thread alone.
  virtual absl::Status Submit(const Inputs& inputs, const Outputs& outputs) = 0;
  // Waits for the batch, if there is one, and lends out the thread's core
  // meanwhile.
  virtual absl::Status Collect() { return absl::OkStatus(); }

  absl::Status Evaluate(const Inputs& inputs, const Outputs& outputs) {
    SPAR_RETURN_IF_ERROR(Submit(inputs, outputs));
    return Collect();
  }

  // Goes on with another network's weights, between two batches. If they are of
  // another shape, kind or precision, it changes nothing and returns false.
  virtual bool TakeWeights(const Network& /*network*/) { return false; }

  // Null unless single positions are quick. It lasts as long as the backend.
  virtual Evaluator* evaluator() { return nullptr; }
};

// A model made ready for one board size on one device. Thread-safe.
class Network {
 public:
  virtual ~Network() = default;

  // The backend shares this network's weights, and may outlive it.
  virtual std::unique_ptr<Backend> NewBackend() const = 0;

  virtual std::string backend_name() const = 0;         // Such as "winograd".
  virtual std::string precision() const = 0;            // Such as "float32".
  virtual std::string device() const { return "cpu"; }  // Or "cuda:N".

  // Whether its backends work outside the calling thread, from Submit on.
  virtual bool asynchronous() const { return false; }

  // Such as "winograd int16" or "libtorch float16 on cuda:0".
  std::string Describe() const {
    const std::string name = backend_name() + " " + precision();
    return device() == "cpu" ? name : name + " on " + device();
  }
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_BACKEND_H_
