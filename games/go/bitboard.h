#ifndef SPAR_GAMES_GO_BITBOARD_H_
#define SPAR_GAMES_GO_BITBOARD_H_

#include <smmintrin.h>

#include <array>
#include <bit>
#include <cstdint>

#include "base/random.h"

namespace spar::go {

// A set of up to 64 * Words cells, held two words to a vector register.
template <int Words>
class Bitboard {
 public:
  static Bitboard Of(int cell) {
    Bitboard set;
    set.pairs_ = kSingletons[cell];
    return set;
  }

  bool Has(int cell) const { return (*this & Of(cell)).any(); }

  bool none() const {
    Pair bits = {};
    for (const Pair& pair : pairs_) bits |= pair;
    return _mm_testz_si128(std::bit_cast<__m128i>(bits),
                           std::bit_cast<__m128i>(bits)) != 0;
  }
  bool any() const { return !none(); }

  int count() const {
    int total = 0;
    for (const Pair& pair : pairs_)
      total += std::popcount(pair[0]) + std::popcount(pair[1]);
    return total;
  }

  // The lowest cell of a set that is not empty.
  int first() const {
    int lowest = 0;
    for (int i = Words - 1; i >= 0; --i) {
      lowest = word(i) != 0 ? (64 * i) + std::countr_zero(word(i)) : lowest;
    }
    return lowest;
  }

  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (int i = 0; i < Words; ++i) {
      for (uint64_t bits = word(i); bits != 0; bits &= bits - 1) {
        visit((64 * i) + std::countr_zero(bits));
      }
    }
  }

  uint64_t Hash(uint64_t seed) const {
    for (int i = 0; i < Words; ++i) seed = Scramble(seed + word(i));
    return seed;
  }

  // Every cell moved up and also down by `distance`, which is from 1 to 63.
  Bitboard ShiftedBothWays(uint64_t distance) const {
    Bitboard shifted;
    for (int i = 0; i < kPairs; ++i) {
      const Pair below = __builtin_shufflevector(i > 0 ? pairs_[i - 1] : Pair{},
                                                 pairs_[i], 1, 2);
      const Pair above = __builtin_shufflevector(
          pairs_[i], i + 1 < kPairs ? pairs_[i + 1] : Pair{}, 1, 2);
      shifted.pairs_[i] = (pairs_[i] << distance) | (below >> (64 - distance)) |
                          (pairs_[i] >> distance) | (above << (64 - distance));
    }
    return shifted;
  }

  Bitboard& operator|=(const Bitboard& other) {
    for (int i = 0; i < kPairs; ++i) pairs_[i] |= other.pairs_[i];
    return *this;
  }
  Bitboard& operator&=(const Bitboard& other) {
    for (int i = 0; i < kPairs; ++i) pairs_[i] &= other.pairs_[i];
    return *this;
  }
  Bitboard& operator-=(const Bitboard& other) {
    for (int i = 0; i < kPairs; ++i) pairs_[i] &= ~other.pairs_[i];
    return *this;
  }
  friend Bitboard operator|(Bitboard a, const Bitboard& b) { return a |= b; }
  friend Bitboard operator&(Bitboard a, const Bitboard& b) { return a &= b; }
  friend Bitboard operator-(Bitboard a, const Bitboard& b) { return a -= b; }

 private:
  using Pair = uint64_t __attribute__((vector_size(16)));
  static constexpr int kPairs = Words / 2;
  using Pairs = std::array<Pair, kPairs>;

  static constexpr auto kSingletons = [] {
    std::array<Pairs, size_t{64} * Words> sets{};
    for (int cell = 0; cell < 64 * Words; ++cell) {
      const uint64_t bit = uint64_t{1} << (cell % 64);
      sets[cell][cell / 128] = cell % 128 < 64 ? Pair{bit, 0} : Pair{0, bit};
    }
    return sets;
  }();

  uint64_t word(int i) const { return pairs_[i / 2][i % 2]; }

  Pairs pairs_{};
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_BITBOARD_H_
