#ifndef SPAR_NET_BACKENDS_CPU_FOLDED_MODEL_H_
#define SPAR_NET_BACKENDS_CPU_FOLDED_MODEL_H_

#include <cstdint>
#include <vector>

#include "base/encoding.h"
#include "net/model/model.h"

namespace spar::net::cpu {

// An activation: max(0, x * scale + shift) in each channel.
struct Norm {
  std::vector<float> scale;
  std::vector<float> shift;

  int channels() const { return static_cast<int>(scale.size()); }
};

// The same activation, counted in steps of which `steps` make 1. It adds half a
// step, so that truncation rounds.
Norm InSteps(Norm norm, float steps);

struct Matrix {
  int outputs = 0;
  std::vector<float> values;  // By input, then output.
};

// An activation and the convolution that reads it.
struct Layer {
  // What becomes of the convolution's result.
  enum class Output : uint8_t {
    kActivated,  // The next layer's activation reads it.
    kResidual,   // It is added to the trunk, which the next activation reads.
    kRaw,        // Pooling or the heads read it.
  };

  Norm norm;
  int taps = 0;    // 9 or 1.
  Matrix weights;  // One input for each tap and channel.
  Output output = Output::kRaw;

  // In a pooling block's first layer, the last channels of the result are
  // activated and pooled, and so give a bias to the others.
  Norm pool_norm;
  Matrix pool;

  int inputs() const { return norm.channels(); }
  int outputs() const { return weights.outputs; }
};

// What follows the last layer, whose result is the policy's channels, the
// policy's pooled channels and the value's channels.
struct HeadWeights {
  Norm pool_norm;
  Matrix pool;
  Matrix extras;
  Norm policy_norm;
  std::vector<float> points;  // By policy plane, then channel.

  Norm value_norm;
  Matrix hidden;
  std::vector<float> hidden_bias;
  Matrix results;  // The outcomes, and then the score if there is one.
  std::vector<float> results_bias;
  std::vector<float> ownership;
};

// A model as the CPU backends run it on one size of board. Convolutions of the
// same input are joined, and the matrices that follow a pooling take only the
// means and then, but for the value's, the maxima.
struct FoldedModel {
  Architecture architecture;
  Encoding board;
  Matrix stem;
  Matrix globals;
  std::vector<Layer> layers;
  HeadWeights heads;

  int channels() const { return stem.outputs; }
  int widest() const;  // The most channels that any layer gives.
};

// `model` must pass CheckModel.
FoldedModel Fold(const Model& model, const Encoding& board);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_FOLDED_MODEL_H_
