#ifndef SPAR_NET_BACKENDS_CPU_STEM_H_
#define SPAR_NET_BACKENDS_CPU_STEM_H_

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "net/backends/cpu/aligned_vector.h"
#include "net/backends/cpu/feature_map.h"
#include "net/backends/cpu/folded_model.h"

namespace spar::net::cpu {

// The first convolution, without a multiplication. Its inputs are bits, and few
// patterns of them occur, so it remembers what each pattern adds to the nine
// points around it.
class Stem {
 public:
  explicit Stem(const FoldedModel& model);

  // Of a model of the same shape.
  void TakeWeights(const FoldedModel& model) {
    model_ = &model;
    Forget();
  }

  // Writes the first board of `trunk`.
  void Evaluate(std::span<const PointBits> points,
                std::span<const float> globals, const FeatureMap<float>& trunk);

 private:
  void Forget();
  // Appends the pattern's sums, and returns where they start.
  int Learn(PointBits pattern);

  const FoldedModel* model_;
  absl::flat_hash_map<PointBits, int> known_;
  AlignedVector<float> sums_;  // By pattern, panel, tap and channel.
  std::vector<int> starts_;  // In `sums_`, for the board and a border round it.
  std::vector<float> bias_;
};

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_STEM_H_
