#ifndef SPAR_NET_TRAINING_BACKPROP_TRANSFORM_H_
#define SPAR_NET_TRAINING_BACKPROP_TRANSFORM_H_

#include <array>
#include <cstddef>
#include <cstdint>

namespace spar::net::backprop {

inline constexpr std::array kTileSizes{9, 5};

// A square of cells, each a run of floats.
struct Grid {
  float* data;
  ptrdiff_t down;
  ptrdiff_t across;
};

// The steps of net/training/backprop/toom_cook.h, in two dimensions. A spectrum
// has tile + 2 cells on a side: one for each pair of nodes.
enum class Transform : uint8_t {
  kWindowToSpectrum,  // Lagrange, from a tile and the ring of cells around it.
  kBoardToSpectrum,   // The same where that ring is zeros, from the tile alone.
  kTileToSpectrum,    // Powers.
  kKernelToSpectrum,
  kSpectrumToTile,  // The transposes of the last two.
  kSpectrumToKernel,
};

// Transforms cells of `width` floats, which is a multiple of 16.
void Apply(Transform transform, int tile, const Grid& from, const Grid& to,
           int width);

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_TRANSFORM_H_
