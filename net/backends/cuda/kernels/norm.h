#ifndef SPAR_NET_BACKENDS_CUDA_KERNELS_NORM_H_
#define SPAR_NET_BACKENDS_CUDA_KERNELS_NORM_H_

#include "net/backends/cuda/kernels/arguments.h"
#include "net/backends/cuda/kernels/intrinsics.h"

namespace spar::net::kernels {

enum class NormPass : char { kSums, kOutput, kGradientSums, kInputGradient };

// Batch normalisation and a ReLU, in two passes over the maps each way. A
// thread keeps to 8 channels.
template <NormPass Pass>
class Norm {
 public:
  using Arguments = NormArguments;
  static constexpr int kBlocksPerMultiprocessor = 2;

  SPAR_INLINE static void Run(const Arguments& arguments) {
    const int groups = arguments.channels / 8;
    const int rows_at_once = kThreads / groups;
    const int first_channel = 8 * (ThreadIndex() % groups);
    Channel channels[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) channels[i].Load(arguments, first_channel + i);

    const int busy = rows_at_once * groups;
    const long long end = ThreadIndex() < busy ? arguments.rows * groups : 0;
    const long long step = static_cast<long long>(BlockCount()) * busy;
    for (long long at = (BlockIndex() * busy) + ThreadIndex(); at < end;
         at += kLoadsInFlight * step) {
      Octet inputs[kLoadsInFlight] = {};
      Octet gradients[kLoadsInFlight] = {};
#pragma unroll
      for (int i = 0; i < kLoadsInFlight; ++i) {
        const long long place = at + (i * step);
        if (place >= end) continue;
        inputs[i] = static_cast<const Octet*>(arguments.input)[place];
        if (kBackward) {
          gradients[i] =
              static_cast<const Octet*>(arguments.output_gradient)[place];
        }
      }
#pragma unroll
      for (int i = 0; i < kLoadsInFlight; ++i) {
        const Octet result = Apply(channels, inputs[i], gradients[i]);
        if (!kSumming && at + (i * step) < end)
          static_cast<Octet*>(arguments.result)[at + (i * step)] = result;
      }
    }
    if (kSumming) AddUp(channels, arguments, rows_at_once);
  }

 private:
  using Octet = Vector<Pair, 4>;

  static constexpr int kLoadsInFlight = 4;
  static constexpr bool kBackward = Pass >= NormPass::kGradientSums;
  static constexpr bool kSumming =
      Pass == NormPass::kSums || Pass == NormPass::kGradientSums;

  struct Channel {
    SPAR_INLINE void Load(const Arguments& arguments, int channel) {
      if (Pass == NormPass::kSums) return;
      const int second = arguments.channels + channel;
      const auto rows = static_cast<float>(arguments.rows);
      mean = arguments.sums[channel] / rows;
      const float excess = (arguments.sums[second] / rows) - (mean * mean);
      const float variance = excess < 0 ? 0 : excess;
      inverse_deviation = InverseRoot(variance + arguments.epsilon);
      slope = arguments.scale[channel] * inverse_deviation;
      bias = arguments.bias[channel];
      if (Pass == NormPass::kOutput && BlockIndex() == 0 &&
          ThreadIndex() == channel / 8) {
        arguments.mean[channel] = mean;
        arguments.variance[channel] = variance * rows / (rows - 1);
      }
      if (Pass == NormPass::kInputGradient) {
        sums[0] = arguments.gradients[channel] / rows;
        sums[1] = arguments.gradients[second] / rows * inverse_deviation;
      }
    }

    // Zeros add nothing to the sums.
    SPAR_INLINE float Apply(float x, float gradient) {
      const float centred = x - mean;
      const float output = (centred * slope) + bias;
      if (output <= 0) gradient = 0;
      if (Pass == NormPass::kOutput) return output < 0 ? 0 : output;
      if (Pass == NormPass::kInputGradient)
        return slope * (gradient - sums[0] - (centred * sums[1]));
      sums[0] += kBackward ? gradient : x;
      sums[1] += kBackward ? gradient * centred : x * x;
      return 0;
    }

    float mean = 0;
    float inverse_deviation = 1;
    float slope = 0;
    float bias = 0;
    float sums[2] = {};
  };

  SPAR_INLINE static Octet Apply(Channel* channels, const Octet& inputs,
                                 const Octet& gradients) {
    Octet result;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Vector<float, 2> x = FromBfloats(inputs[i]);
      const Vector<float, 2> gradient = FromBfloats(gradients[i]);
      result[i] = ToBfloats(channels[2 * i].Apply(x[0], gradient[0]),
                            channels[(2 * i) + 1].Apply(x[1], gradient[1]));
    }
    return result;
  }

  SPAR_INLINE static void AddUp(const Channel* channels,
                                const Arguments& arguments, int rows) {
    constexpr int kRun = 8 * kThreads;
    auto* const parts = reinterpret_cast<float*>(SharedMemory());
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      parts[(8 * ThreadIndex()) + i] = channels[i].sums[0];
      parts[kRun + (8 * ThreadIndex()) + i] =
          channels[i].sums[1] * channels[i].inverse_deviation;
    }
    SyncThreads();
    const int width = arguments.channels;
    for (int i = ThreadIndex(); i < 2 * width; i += kThreads) {
      float sum = 0;
      for (int row = 0; row < rows; ++row)
        sum += parts[(i / width * kRun) + (row * width) + (i % width)];
      AtomicAdd((kBackward ? arguments.gradients : arguments.sums) + i, sum);
    }
  }
};

}  // namespace spar::net::kernels

#endif  // SPAR_NET_BACKENDS_CUDA_KERNELS_NORM_H_
