#ifndef SPAR_BASE_RANDOM_H_
#define SPAR_BASE_RANDOM_H_

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace spar {

// Scrambles 64 bits, one to one.
constexpr uint64_t Scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// The seed of the independent stream numbered `stream` within `seed`.
constexpr uint64_t DeriveSeed(uint64_t seed, uint64_t stream) {
  return Scramble(Scramble(seed) + Scramble(~stream));
}

// The SplitMix64 generator. A seed gives the same numbers in every process and
// release, which Abseil's generators and the standard distributions do not
// promise.
class Random {
 public:
  using result_type = uint64_t;

  explicit constexpr Random(uint64_t seed) : state_(Scramble(seed)) {}

  static constexpr uint64_t min() { return 0; }
  static constexpr uint64_t max() {
    return std::numeric_limits<uint64_t>::max();
  }
  constexpr uint64_t operator()() {
    return Scramble(state_ += 0x9e3779b97f4a7c15);
  }

  // Uniform over 0 to bound - 1.
  int Below(int bound) {
    return static_cast<int>(
        (((*this)() >> 32) * static_cast<uint64_t>(bound)) >> 32);
  }

  // Uniform between 0 and 1, and never either.
  float Uniform() {
    return (static_cast<float>((*this)() >> 41) + 0.5F) * 0x1p-23F;
  }

  float Gumbel() { return -std::log(-std::log(Uniform())); }

  float Normal() {
    const float radius = std::sqrt(-2 * std::log(Uniform()));
    return radius * std::cos(2 * std::numbers::pi_v<float> * Uniform());
  }

 private:
  uint64_t state_;
};

}  // namespace spar

#endif  // SPAR_BASE_RANDOM_H_
