#ifndef SPAR_SEARCH_VALUE_BIAS_H_
#define SPAR_SEARCH_VALUE_BIAS_H_

#include <cmath>
#include <cstdint>

#include "absl/container/flat_hash_map.h"

namespace spar::search {

// How far the network's utilities fall short of what deeper search finds, for
// each kind of position. A network that misjudges an exchange in one branch of
// a tree misjudges it in the others too. After KataGo's subtree value bias.
class ValueBias {
 public:
  using Kind = uint32_t;

  // Shrunk towards 0 while there is little evidence.
  float Of(Kind kind) const {
    const auto found = errors_.find(kind);
    if (found == errors_.end()) return 0;
    return found->second.sum / (found->second.weight + kPriorWeight);
  }

  // Takes in the error that the nth visit below some position has shown. Later
  // visits count for less, so that one large subtree does not speak for all.
  void Observe(Kind kind, float error, int nth) {
    const float weight = std::pow(static_cast<float>(nth), -0.3F);
    Errors& errors = errors_[kind];
    errors.sum += weight * error;
    errors.weight += weight;
  }

  // Makes the evidence so far count for less, as the game has moved on.
  void Fade() {
    for (auto& [kind, errors] : errors_) {
      errors.sum *= kKept;
      errors.weight *= kKept;
    }
    absl::erase_if(errors_, [](const auto& entry) {
      return entry.second.weight < kNegligibleWeight;
    });
  }

 private:
  static constexpr float kPriorWeight = 0.5F;
  static constexpr float kKept = 0.6F;
  static constexpr float kNegligibleWeight = 0.01F;

  struct Errors {
    float sum = 0;
    float weight = 0;
  };

  absl::flat_hash_map<Kind, Errors> errors_;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_VALUE_BIAS_H_
