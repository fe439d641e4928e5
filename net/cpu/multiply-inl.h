// The matrix product in which a forward pass spends most of its time.
#if defined(SPAR_NET_CPU_MULTIPLY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPAR_NET_CPU_MULTIPLY_INL_H_
#undef SPAR_NET_CPU_MULTIPLY_INL_H_
#else
#define SPAR_NET_CPU_MULTIPLY_INL_H_
#endif

#include <array>
#include <cstdint>
#include <cstring>

#include "hwy/highway.h"
#include "net/cpu/panel-inl.h"
#include "net/cpu/tiling.h"

HWY_BEFORE_NAMESPACE();
namespace spar::cpu::HWY_NAMESPACE {

// A strip is as many rows as have a panel of sums each in registers.
inline constexpr int kStrip = std::min(kMaxStrip, 12 / Floats::kVectors);

// Adds the products of one lane of inputs, for every row of a strip.
template <bool kFirst, typename T, size_t kRows>
HWY_INLINE void MultiplyLane(const T* inputs, const T* weights,
                             std::array<Panel<Sum<T>>, kRows>& sums) {
  using Sums = Panel<Sum<T>>;
  const hn::Repartition<T, decltype(Sums::kTag)> tag;
  const Sums factors = Sums::Load(reinterpret_cast<const Sum<T>*>(weights));
  SPAR_UNROLL
  for (size_t row = 0; row < kRows; ++row) {
    float lane;
    std::memcpy(&lane, inputs + (row * kPanel), sizeof lane);
    const auto input = hn::BitCast(tag, hn::Set(Floats::kTag, lane));
    SPAR_UNROLL
    for (int i = 0; i < Sums::kVectors; ++i) {
      const auto weight = hn::BitCast(tag, factors[i]);
      auto& sum = sums[row].vectors[i];
      if constexpr (std::is_same_v<T, float>) {
        sum = kFirst ? hn::Mul(input, weight) : hn::MulAdd(input, weight, sum);
      } else if constexpr (kFirst) {
        sum = hn::WidenMulPairwiseAdd(Sums::kTag, input, weight);
      } else {
        // On x86 this sums each pair in place, and leaves `unused` alone.
        auto unused = hn::Zero(Sums::kTag);
        sum = hn::ReorderWidenMulAccumulate(Sums::kTag, input, weight, sum,
                                            unused);
      }
      // Stops the compiler from reordering the sums, which spills registers.
      asm volatile("" : "+v"(sum.raw));
    }
  }
}

template <bool kFirst, typename T, size_t kRows>
HWY_INLINE void MultiplyPanel(const T* inputs, const T* weights,
                              std::array<Panel<Sum<T>>, kRows>& sums) {
  MultiplyLane<kFirst>(inputs, weights, sums);
  SPAR_UNROLL
  for (int i = kPerLane<T>; i < kPanel; i += kPerLane<T>)
    MultiplyLane<false>(inputs + i, weights + (i * kPanel), sums);
}

// The left side of `count` products, one after the other. Each is `panels`
// blocks, `stride` apart, that hold a panel of inputs for each row of a strip.
template <typename T>
struct Strip {
  const T* inputs;
  std::ptrdiff_t stride;
  int panels;
  int count;
};

// Multiplies the first kRows rows by the weights of one panel of outputs.
// Writes `products` by product, row of the whole strip, and output.
template <size_t kRows, typename T>
HWY_NOINLINE void Multiply(Strip<T> strip, const T* weights, Sum<T>* products) {
  const T* inputs = strip.inputs;
  const auto advance = [&] {
    inputs += strip.stride;
    weights += kPanel * kPanel;
  };
  for (int product = 0; product < strip.count; ++product) {
    std::array<Panel<Sum<T>>, kRows> sums;
    MultiplyPanel<true>(inputs, weights, sums);
    advance();
    for (int panel = 1; panel < strip.panels; ++panel) {
      MultiplyPanel<false>(inputs, weights, sums);
      advance();
    }
    SPAR_UNROLL
    for (size_t row = 0; row < kRows; ++row)
      sums[row].Store(products + (row * kPanel));
    products += kStrip * kPanel;
  }
}

}  // namespace spar::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SPAR_NET_CPU_MULTIPLY_INL_H_
