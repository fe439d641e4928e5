#ifndef SPAR_NET_BACKENDS_CPU_NNUE_WEIGHTS_H_
#define SPAR_NET_BACKENDS_CPU_NNUE_WEIGHTS_H_

#include <cstdint>
#include <vector>

#include "base/encoding.h"
#include "net/backends/cpu/aligned_vector.h"
#include "net/model/model.h"

namespace spar::net::cpu {

// An NNUE, rounded so that no position can make a sum overflow.
struct NnueWeights {
  // The first layer is padded to a multiple of this, and the others of that.
  static constexpr int kUnitStrip = 128;
  static constexpr int kOutputStrip = 32;
  // A global is clipped to this, and multiplies its row as a share of it.
  static constexpr float kLargestGlobal = 8;

  // It reads the first layer. An output is its sum times its scale, plus its
  // bias.
  struct WholeLayer {
    AlignedVector<int16_t> weights;
    AlignedVector<float> scales;
    AlignedVector<float> biases;
  };

  struct RealLayer {
    int inputs;
    AlignedVector<float> weights;  // A row for each output.
    std::vector<float> biases;
  };

  explicit NnueWeights(const Model& model);

  Encoding encoding;
  int units;
  AlignedVector<int16_t> biases;
  AlignedVector<int16_t> rows;  // One for each input.
  WholeLayer policy;            // A row for each output.
  // For each strip of outputs and each pair of units, a pair for each output.
  WholeLayer second;
  std::vector<RealLayer> rest;  // The last gives the outcomes.
};

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_NNUE_WEIGHTS_H_
