#ifndef SPAR_NET_BACKENDS_CPU_PACKED_LAYER_H_
#define SPAR_NET_BACKENDS_CPU_PACKED_LAYER_H_

#include <cstdint>
#include <vector>

#include "net/backends/cpu/aligned_vector.h"
#include "net/backends/cpu/folded_model.h"

namespace spar::net::cpu {

// A layer in the order in which the Winograd kernel reads it.
template <typename T>
struct PackedLayer {
  Norm norm;  // Gives the input, in the units that the weights expect.
  // By panel of outputs, position in the patch (a 1x1 convolution has one),
  // lane of inputs, output, and input within the lane.
  AlignedVector<T> weights;
  std::vector<float> unit;  // What a sum of 1 stands for, in each output.
};

PackedLayer<float> PackFloat32(const Layer& layer);

// Inputs beyond `range` will be clipped. No input can overflow a result.
PackedLayer<int16_t> PackInt16(const Layer& layer, float range);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_PACKED_LAYER_H_
