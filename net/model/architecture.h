#ifndef SPAR_NET_MODEL_ARCHITECTURE_H_
#define SPAR_NET_MODEL_ARCHITECTURE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/encoding.h"

namespace spar::net {

// The sizes of a pre-activation residual network, whose layers are KataGo's:
//
//   stem     x = conv(planes) + globals * stem.globals
//   block    a = act1(x);  x += conv2(act2(conv1(a)))
//   pooling  a = act1(x);  g = gpool(actg(convg(a)))
//    block   x += conv2(act2(conv1(a) + g * pool))
//   trunk    y = act(x)
//   policy   q = gpool(actg(y * convg));  extras = q * extras
//            points = act(y * conv + q * pool) * points
//   value    v = act(y * conv);  h = relu(vpool(v) * hidden + hidden_bias)
//            outcomes and score are linear in h;  ownership = v * ownership
//
// With t = (sqrt(points) - 14) / 10, gpool is [mean, mean * t, max] and vpool
// is [mean, mean * t, mean * (t * t - 0.1)]. An act is a batch normalisation
// and a ReLU. Convolutions in the stem and blocks are 3x3 without a bias.
//
// A game without a board has an MLP instead, of `blocks` hidden layers
// x = relu(x * hidden.N + hidden.N_bias). The first has `channels` units and
// the others `value_hidden`, and the outcomes are linear in the last.
//
// An NNUE (efficiently updatable neural network) is such an MLP for a board.
// Its inputs are the planes of each point in turn and then the globals, and its
// policy is linear in the first hidden layer.
struct Architecture {
  int blocks = 4;
  int channels = 32;
  int pool_every = 0;  // Every n-th block is a pooling block; 0 for none.
  int pool_channels = 16;
  int policy_channels = 16;
  int value_channels = 16;
  int value_hidden = 64;
  bool nnue = false;

  bool IsMlpFor(const Encoding& encoding) const {
    return nnue || !encoding.has_board();
  }
  bool IsPoolingBlock(int block) const {
    return pool_every > 0 && (block + 1) % pool_every == 0;
  }

  bool operator==(const Architecture&) const = default;
};

// Every width is a multiple of this, so that vector code has no remainders.
inline constexpr int kChannelMultiple = 16;
inline constexpr float kNormEpsilon = 1e-5F;

// Says which size is out of range, by its field name.
absl::Status CheckArchitecture(const Architecture& architecture);

struct TensorSpec {
  enum class Kind : uint8_t {
    kWeight,  // The last dimension is the output, the one before it the input.
    kBias,
    kScale,
    kMean,
    kVariance,
  };

  std::string name;
  std::vector<int64_t> shape;
  Kind kind;
};

// Of an MLP, from 0.
std::string HiddenLayerName(int layer);
inline constexpr const char* kNnuePolicy = "policy.logits";

inline int MlpInputs(const Encoding& encoding) {
  return (encoding.points() * encoding.planes) + encoding.globals;
}
// Refuses an NNUE for an encoding that has no board, or other outputs than it.
absl::Status CheckFits(const Architecture& architecture,
                       const Encoding& encoding);

// Every tensor of the network, in the order of the layers.
std::vector<TensorSpec> TensorSpecs(const Architecture& architecture,
                                    const Encoding& encoding);

// Of one copy of a network's tensors.
int64_t WeightCount(const Architecture& architecture, const Encoding& encoding);
int64_t WeightBytes(const Architecture& architecture, const Encoding& encoding);

// Of one evaluation: two for each product in its convolutions and dense layers
// as they are defined, whatever a backend does to save some.
double EvaluationFlops(const Architecture& architecture,
                       const Encoding& encoding);

// A backward pass costs twice as much as a forward one.
inline constexpr int kEvaluationsPerSample = 3;

// About what a training step keeps of one position for its backward pass, by
// the CPU's kernels in float32 or by autograd in bfloat16.
int64_t ActivationBytes(const Architecture& architecture,
                        const Encoding& encoding);

// About the most that the CPU's backends hold while they are compared, in
// copies of the weights. Winograd's spectra are up to 13 times their kernels.
inline constexpr int kWeightCopiesToPlay = 18;

}  // namespace spar::net

#endif  // SPAR_NET_MODEL_ARCHITECTURE_H_
