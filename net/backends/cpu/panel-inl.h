// A panel of channels in vector registers. Highway includes this file once for
// each instruction set, hence the guard that toggles.
#if defined(SPAR_NET_BACKENDS_CPU_PANEL_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SPAR_NET_BACKENDS_CPU_PANEL_INL_H_
#undef SPAR_NET_BACKENDS_CPU_PANEL_INL_H_
#else
#define SPAR_NET_BACKENDS_CPU_PANEL_INL_H_
#endif

#include <array>
#include <cstdint>

#include "hwy/highway.h"
#include "net/backends/cpu/feature_map.h"
#include "net/backends/cpu/precision.h"

// Unrolls the next loop fully, which keeps its arrays in registers.
#define SPAR_UNROLL _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace spar::net::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
struct Panel {
  static constexpr hn::CappedTag<T, kPanel> kTag{};
  static constexpr std::ptrdiff_t kLanes = hn::MaxLanes(kTag);
  static constexpr int kVectors = kPanel / kLanes;

  // The panel whose i-th vector is `make(i)`.
  static HWY_INLINE Panel Of(const auto& make) {
    Panel panel;
    SPAR_UNROLL
    for (int i = 0; i < kVectors; ++i) panel.vectors[i] = make(i);
    return panel;
  }

  static HWY_INLINE Panel All(T value) {
    return Of([&](int) HWY_ATTR { return hn::Set(kTag, value); });
  }

  static HWY_INLINE Panel Load(const T* from) {
    return Of([&](int i)
                  HWY_ATTR { return hn::LoadU(kTag, from + (i * kLanes)); });
  }

  HWY_INLINE void Store(T* to) const {
    SPAR_UNROLL
    for (int i = 0; i < kVectors; ++i)
      hn::StoreU(vectors[i], kTag, to + (i * kLanes));
  }

  HWY_INLINE auto operator[](int i) const { return vectors[i]; }

  std::array<hn::Vec<decltype(kTag)>, kVectors> vectors;
};

using Floats = Panel<float>;

template <typename T>
HWY_INLINE Panel<T> operator+(const Panel<T>& a, const Panel<T>& b) {
  return Panel<T>::Of([&](int i) HWY_ATTR { return hn::Add(a[i], b[i]); });
}

template <typename T>
HWY_INLINE Panel<T> operator-(const Panel<T>& a, const Panel<T>& b) {
  return Panel<T>::Of([&](int i) HWY_ATTR { return hn::Sub(a[i], b[i]); });
}

HWY_INLINE Floats operator*(const Floats& a, const Floats& b) {
  return Floats::Of([&](int i) HWY_ATTR { return hn::Mul(a[i], b[i]); });
}

HWY_INLINE Floats MulAdd(const Floats& a, const Floats& b, const Floats& c) {
  return Floats::Of([&](int i)
                        HWY_ATTR { return hn::MulAdd(a[i], b[i], c[i]); });
}

HWY_INLINE Floats Max(const Floats& a, const Floats& b) {
  return Floats::Of([&](int i) HWY_ATTR { return hn::Max(a[i], b[i]); });
}

HWY_INLINE Floats Relu(const Floats& x) { return Max(x, Floats::All(0)); }

HWY_INLINE float Total(const Floats& x) {
  auto sum = x[0];
  SPAR_UNROLL
  for (int i = 1; i < Floats::kVectors; ++i) sum = hn::Add(sum, x[i]);
  return hn::ReduceSum(Floats::kTag, sum);
}

HWY_INLINE Floats ToFloats(const Floats& x) { return x; }

HWY_INLINE Floats ToFloats(const Panel<int32_t>& x) {
  return Floats::Of([&](int i)
                        HWY_ATTR { return hn::ConvertTo(Floats::kTag, x[i]); });
}

// Truncates to the range 0 to `most`.
HWY_INLINE Panel<uint16_t> ToSteps(const Floats& x, uint16_t most) {
  using Steps = Panel<uint16_t>;
  const auto whole = [&](int i) HWY_ATTR {
    return hn::ConvertInRangeTo(Panel<int32_t>::kTag, x[i]);
  };
  return Steps::Of([&](int i) HWY_ATTR {
#if HWY_MAX_BYTES >= 64
    const auto steps = hn::DemoteTo(Steps::kTag, whole(i));
#else
    const auto steps =
        hn::OrderedDemote2To(Steps::kTag, whole(2 * i), whole((2 * i) + 1));
#endif
    return hn::Min(steps, hn::Set(Steps::kTag, most));
  });
}

// Stores max(0, x) in the precision of `to`.
HWY_INLINE void StoreActivation(const Floats& x, float* to) {
  Relu(x).Store(to);
}

HWY_INLINE void StoreActivation(const Floats& x, int16_t* to) {
  ToSteps(x, kMaxInt16Activation).Store(reinterpret_cast<uint16_t*>(to));
}

HWY_INLINE void StoreActivation(const Floats& x, uint8_t* to) {
  using Steps = Panel<int16_t>;
  const hn::Rebind<uint8_t, decltype(Steps::kTag)> bytes;
  const Panel<uint16_t> steps = ToSteps(x, UINT8_MAX);
  SPAR_UNROLL
  for (int i = 0; i < Steps::kVectors; ++i) {
    hn::StoreU(hn::DemoteTo(bytes, hn::BitCast(Steps::kTag, steps[i])), bytes,
               to + (i * Steps::kLanes));
  }
}

HWY_INLINE void StoreActivation(const Floats& x, hwy::bfloat16_t* to) {
  const hn::Rebind<hwy::bfloat16_t, decltype(Floats::kTag)> halves;
  const Floats activated = Relu(x);
  SPAR_UNROLL
  for (int i = 0; i < Floats::kVectors; ++i)
    hn::StoreU(hn::DemoteTo(halves, activated[i]), halves,
               to + (i * Floats::kLanes));
}

}  // namespace spar::net::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // SPAR_NET_BACKENDS_CPU_PANEL_INL_H_
