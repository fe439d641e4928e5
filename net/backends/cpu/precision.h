#ifndef SPAR_NET_BACKENDS_CPU_PRECISION_H_
#define SPAR_NET_BACKENDS_CPU_PRECISION_H_

#include <cstdint>
#include <type_traits>

namespace spar::net::cpu {

// Winograd's input transform takes activations from 0 to m to at most 18 m in
// magnitude, so up to this it is exact in 16 bits.
inline constexpr int kMaxInt16Activation = INT16_MAX / 18;

// The type in which products of two T are summed.
template <typename T>
using Sum = std::conditional_t<std::is_same_v<T, float>, float, int32_t>;

// A 32-bit lane holds the values of this many input channels.
template <typename T>
inline constexpr int kPerLane = sizeof(float) / sizeof(T);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_PRECISION_H_
