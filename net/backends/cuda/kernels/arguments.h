#ifndef SPAR_NET_BACKENDS_CUDA_KERNELS_ARGUMENTS_H_
#define SPAR_NET_BACKENDS_CUDA_KERNELS_ARGUMENTS_H_

// What the kernels and their callers must agree on.
namespace spar::net::kernels {

inline constexpr int kThreads = 256;  // In a block of any kernel.
inline constexpr int kWarpSize = 32;

// Two 16-bit floats, the first in the low bits.
using Pair = unsigned;

// The points that a block of threads holds at once, of one board or several.
inline constexpr int kTileRows = 384;
// The sums of any more channels would not fit in a multiprocessor's registers.
inline constexpr int kMaxChannels = 128;

// An Encoding and an Architecture, as constants of a kernel.
struct NetworkShape {
  int height;
  int width;
  int planes;  // Rounded up to a multiple of 16.
  int globals;
  int policy_planes;
  int policy_extras;
  int results;  // The outcomes, and the score if there is one.
  int has_ownership;
  int blocks;
  int channels;
  int pool_every;
  int pool_channels;
  int policy_channels;
  int value_channels;
  int value_hidden;

  static constexpr int Max(int a, int b) { return a > b ? a : b; }

  constexpr int points() const { return height * width; }
  constexpr int boards() const { return kTileRows / Max(points(), 48); }
  constexpr int head_channels() const {
    return (2 * policy_channels) + value_channels;
  }
  constexpr int widest() const { return Max(channels, head_channels()); }

  // Shared memory holds a tile's rows of halves and then 8 rows of zeros. The
  // padding puts any 8 rows in a run on different banks.
  constexpr int row_bytes() const { return (2 * widest()) + 16; }
  constexpr int maps_bytes() const { return (kTileRows + 8) * row_bytes(); }
  // Then come three tables, with a row of so many floats for each board.
  constexpr int table_width() const { return Max(2 * widest(), value_hidden); }
  constexpr int shared_bytes() const {
    return maps_bytes() + (3 * boards() * table_width() * 4);
  }
};

struct NetworkArguments {
  int count;
  const unsigned* points;
  const float* globals;
  float* outputs;  // For each position, the policy, results and ownership.
  // Both are in the order of their use.
  const void* convolutions;
  const float* parameters;
  float* trunks;  // Room for kTileRows times the channels, for each block.
};

// Maps are of bfloat16, with a row of channels for each point.
struct NormArguments {
  long long rows;
  int channels;
  float epsilon;
  const void* input;
  const void* output_gradient = nullptr;
  void* result;  // The output, or the input's gradient.
  const float* scale;
  const float* bias;
  // Each is two runs of a sum for each channel: of the input and its square,
  // and of the gradients of the bias and the scale.
  float* sums;
  float* gradients = nullptr;
  float* mean = nullptr;
  float* variance = nullptr;
};

inline constexpr int kNormSharedBytes = kThreads * 16 * 4;

}  // namespace spar::net::kernels

#endif  // SPAR_NET_BACKENDS_CUDA_KERNELS_ARGUMENTS_H_
