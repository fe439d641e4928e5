#ifndef SPAR_NET_BACKENDS_CPU_WINOGRAD_H_
#define SPAR_NET_BACKENDS_CPU_WINOGRAD_H_

#include <span>

#include "net/backends/cpu/feature_map.h"
#include "net/backends/cpu/folded_model.h"
#include "net/backends/cpu/packed_layer.h"
#include "net/backends/cpu/tiling.h"

namespace spar::net::cpu {

// One layer's work on a group of boards, whose maps all come from one Tiling.
template <typename T>
struct Convolution {
  const PackedLayer<T>& layer;
  Layer::Output output;
  const Norm& next_norm;
  FeatureMap<T> activations;  // The input, which the next layer's replaces.
  FeatureMap<float> trunk;
  FeatureMap<float> raw;
};

// The elements that Convolve3x3 needs for its transformed patches.
inline size_t PatchesSize(size_t tiles, int channels) {
  return (tiles + kMaxStrip) * kPositions * channels;
}

// T is float or int16_t.
template <typename T>
void Convolve3x3(const Convolution<T>& convolution, std::span<const Tile> tiles,
                 T* patches);

// The output must be kRaw.
template <typename T>
void Convolve1x1(const Convolution<T>& convolution, int boards);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_WINOGRAD_H_
