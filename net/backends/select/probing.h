#ifndef SPAR_NET_BACKENDS_SELECT_PROBING_H_
#define SPAR_NET_BACKENDS_SELECT_PROBING_H_

// Measures a network's accuracy and speed on a few positions.

#include <vector>

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "net/backends/backend.h"
#include "net/model/model.h"

namespace spar::net {

// A batch of the model's own probes, cropped or repeated to fill the board, or
// of random positions if it has none.
Probes ProbesFor(const Model& model, const Encoding& board, int count = 32);

inline Inputs InputsOf(const Probes& probes) {
  return {probes.count, probes.points, probes.globals};
}

// A network's outputs for a batch.
struct Answers {
  Answers(const Encoding& board, int count);

  Outputs room() { return {policy, outcomes, score, ownership}; }

  bool operator==(const Answers&) const = default;

  int count;
  std::vector<float> policy;
  std::vector<float> outcomes;
  std::vector<float> score;
  std::vector<float> ownership;
};

absl::StatusOr<Answers> Ask(const Network& network, const Encoding& board,
                            const Probes& probes);

// A value runs from -1 to 1, evenly over the outcomes.
struct Errors {
  double mean_policy_divergence = 0;  // Kullback-Leibler, in nats.
  double mean_value_error = 0;
  double max_policy_error = 0;  // In the probability of any one move.
  double max_value_error = 0;

  bool Tolerable() const {
    return mean_policy_divergence <= 0.01 && mean_value_error <= 0.01;
  }
};

Errors Compare(const Answers& exact, const Answers& rough);

// The CPU time that the calling thread has used.
double ThreadSeconds();

// The least time that the probes took, in a few tries. It is the thread's CPU
// time, unless the network is asynchronous.
absl::StatusOr<double> SecondsPerBatch(const Network& network,
                                       const Encoding& board,
                                       const Probes& probes);

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_SELECT_PROBING_H_
