// The matrix product in which a forward pass spends most of its time.
#if defined(SPAR_NET_BACKENDS_CPU_MULTIPLY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPAR_NET_BACKENDS_CPU_MULTIPLY_INL_H_
#undef SPAR_NET_BACKENDS_CPU_MULTIPLY_INL_H_
#else
#define SPAR_NET_BACKENDS_CPU_MULTIPLY_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "hwy/cache_control.h"
#include "hwy/highway.h"
#include "net/backends/cpu/panel-inl.h"
#include "net/backends/cpu/tiling.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::cpu::HWY_NAMESPACE {

// A strip is as many rows as have a panel of sums each in registers.
inline constexpr int kStrip = std::min(kMaxStrip, 12 / Floats::kVectors);

// With 32 registers of a panel each, two panels of outputs share each load
// of an input. With one, those loads take longer than the products.
inline constexpr int kMostPanels = Floats::kVectors == 1 ? 2 : 1;

// The weights of all but the smallest networks stream in from the last cache.
inline constexpr size_t kPrefetchBytes = 1024;

using FloatVector = hn::Vec<decltype(Floats::kTag)>;
using IntVector = hn::Vec<decltype(Panel<int32_t>::kTag)>;

// The product of each lane, which in integers is the sum of two products.
HWY_INLINE FloatVector Product(FloatVector a, FloatVector b) {
  return hn::Mul(a, b);
}

HWY_INLINE IntVector Product(IntVector a, IntVector b) {
  const hn::Repartition<int16_t, hn::DFromV<IntVector>> pairs;
  return hn::WidenMulPairwiseAdd(Panel<int32_t>::kTag, hn::BitCast(pairs, a),
                                 hn::BitCast(pairs, b));
}

HWY_INLINE void Accumulate(FloatVector a, FloatVector b, FloatVector& sum) {
  sum = hn::MulAdd(a, b, sum);
}

// Without the asm, the compiler regroups the additions and spills the sums.
HWY_INLINE void Accumulate(IntVector a, IntVector b, IntVector& sum) {
#if HWY_TARGET == HWY_AVX2
  asm volatile("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(Product(a, b).raw));
#else
  // This is one instruction with VNNI. On x86 it leaves `unused` alone.
  const hn::Repartition<int16_t, hn::DFromV<IntVector>> pairs;
  IntVector unused = hn::Zero(Panel<int32_t>::kTag);
  sum =
      hn::ReorderWidenMulAccumulate(Panel<int32_t>::kTag, hn::BitCast(pairs, a),
                                    hn::BitCast(pairs, b), sum, unused);
  asm volatile("" : "+v"(sum.raw));
#endif
}

// For each row of a strip, and each of some panels of outputs.
template <typename T, size_t kRows, size_t kPanels>
using Sums = std::array<std::array<Panel<Sum<T>>, kPanels>, kRows>;

// Adds the products of one lane of inputs. The panels' weights are `apart`.
template <bool kFirst, typename T, size_t kRows, size_t kPanels>
HWY_INLINE void MultiplyLane(const T* inputs, const T* weights,
                             std::ptrdiff_t apart,
                             Sums<T, kRows, kPanels>& sums) {
  using Lanes = Panel<Sum<T>>;
  std::array<Lanes, kPanels> factors;
  SPAR_UNROLL
  for (size_t panel = 0; panel < kPanels; ++panel, weights += apart) {
    hwy::Prefetch(weights + (kPrefetchBytes / sizeof(T)));
    factors[panel] = Lanes::Load(reinterpret_cast<const Sum<T>*>(weights));
  }
  SPAR_UNROLL
  for (size_t row = 0; row < kRows; ++row) {
    Sum<T> lane;
    std::memcpy(&lane, inputs + (row * kPanel), sizeof lane);
    const auto input = hn::Set(Lanes::kTag, lane);
    SPAR_UNROLL
    for (size_t i = 0; i < kPanels * Lanes::kVectors; ++i) {
      const auto factor = factors[i / Lanes::kVectors][i % Lanes::kVectors];
      auto& sum = sums[row][i / Lanes::kVectors].vectors[i % Lanes::kVectors];
      if constexpr (kFirst) {
        sum = Product(input, factor);
      } else {
        Accumulate(input, factor, sum);
      }
    }
  }
}

template <bool kFirst, typename T, size_t kRows, size_t kPanels>
HWY_INLINE void MultiplyPanel(const T* inputs, const T* weights,
                              std::ptrdiff_t apart,
                              Sums<T, kRows, kPanels>& sums) {
  MultiplyLane<kFirst>(inputs, weights, apart, sums);
  SPAR_UNROLL
  for (int i = kPerLane<T>; i < kPanel; i += kPerLane<T>)
    MultiplyLane<false>(inputs + i, weights + (i * kPanel), apart, sums);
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

// Multiplies the first kRows rows by the weights of kPanels panels of outputs.
// Writes `products` by panel, product, row of the whole strip, and output.
template <size_t kRows, size_t kPanels = 1, typename T>
HWY_NOINLINE void Multiply(Strip<T> strip, const T* weights, Sum<T>* products) {
  const std::ptrdiff_t apart = strip.count * strip.panels * kPanel * kPanel;
  const T* inputs = strip.inputs;
  const auto advance = [&] {
    inputs += strip.stride;
    weights += kPanel * kPanel;
  };
  for (int product = 0; product < strip.count; ++product) {
    Sums<T, kRows, kPanels> sums;
    MultiplyPanel<true>(inputs, weights, apart, sums);
    advance();
    for (int panel = 1; panel < strip.panels; ++panel) {
      MultiplyPanel<false>(inputs, weights, apart, sums);
      advance();
    }
    SPAR_UNROLL
    for (size_t i = 0; i < kPanels * kRows; ++i) {
      const std::ptrdiff_t row =
          (i / kRows * strip.count * kStrip) + (i % kRows);
      sums[i % kRows][i / kRows].Store(products + (row * kPanel));
    }
    products += kStrip * kPanel;
  }
}

}  // namespace spar::net::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SPAR_NET_BACKENDS_CPU_MULTIPLY_INL_H_
