#ifndef SPAR_NET_TRAINING_BACKPROP_STEM_H_
#define SPAR_NET_TRAINING_BACKPROP_STEM_H_

#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/encoding.h"
#include "net/training/backprop/act.h"
#include "net/training/backprop/parameters.h"
#include "net/training/backprop/samples.h"

namespace spar::net::backprop {

// The first layer. A batch has few distinct patterns of bits at its points, so
// the convolution is worked out once for each pattern, and then looked up.
class Stem {
 public:
  Stem(WeightStore& store, const Encoding& encoding, const Act& exit);

  void Forward(const Samples& samples);
  void Backward();

 private:
  void NumberPatterns(std::span<const PointBits> points);
  void SpellPatterns();

  const int* PatternsOf(int board) const;
  // The rows of `matrix` for the patterns in use.
  Matrix InUse(const Matrix& matrix) const;

  Encoding encoding_;
  const Weights& kernel_;
  const Weights& from_globals_;
  const Act& exit_;
  int channels_;
  absl::flat_hash_map<PointBits, int> numbers_;
  std::vector<int> patterns_;  // At each point, and 0 in a ring around them.
  Buffer planes_;              // A row of zeros and ones for each pattern.
  Buffer table_;               // A row of 9 taps' channels for each pattern.
  Buffer globals_;
  Buffer biases_;  // A row for each board, and later its gradient.
};

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_STEM_H_
