#ifndef SPAR_NET_BACKENDS_CPU_HEADS_H_
#define SPAR_NET_BACKENDS_CPU_HEADS_H_

#include <vector>

#include "net/backends/backend.h"
#include "net/backends/cpu/feature_map.h"
#include "net/backends/cpu/folded_model.h"

namespace spar::net::cpu {

// Turns the last layer's result into the network's outputs.
class Heads {
 public:
  explicit Heads(const FoldedModel& model);

  // Reads the first board of `raw`, and writes position `index` of `outputs`.
  void Evaluate(const FeatureMap<float>& raw, const Outputs& outputs,
                size_t index);

 private:
  void Policy(const FeatureMap<float>& raw, std::span<float> logits);
  void Value(const FeatureMap<float>& raw);

  Encoding board_;
  const HeadWeights* weights_;
  std::vector<float> pooled_;
  Norm biased_;
  std::vector<float> hidden_;
  std::vector<float> results_;
};

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_HEADS_H_
