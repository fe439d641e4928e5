#ifndef SPAR_GAMES_GO_BITBOARD_H_
#define SPAR_GAMES_GO_BITBOARD_H_

#include <array>
#include <bit>
#include <cstdint>

#include "base/random.h"

namespace spar::go {

// A set of up to 64 * Words cells.
template <int Words>
class Bitboard {
 public:
  static Bitboard Of(int cell) {
    Bitboard set;
    EachWord([&](int i) {
      set.words_[i] = static_cast<uint64_t>(cell >> 6 == i) << (cell & 63);
    });
    return set;
  }

  bool Has(int cell) const {
    return ((words_[cell >> 6] >> (cell & 63)) & 1) != 0;
  }

  bool any() const {
    uint64_t bits = 0;
    EachWord([&](int i) { bits |= words_[i]; });
    return bits != 0;
  }
  bool none() const { return !any(); }

  int count() const {
    int total = 0;
    EachWord([&](int i) { total += std::popcount(words_[i]); });
    return total;
  }

  // The lowest cell of a set that is not empty.
  int first() const {
    int word = 0;
    while (word < Words - 1 && words_[word] == 0) ++word;
    return (64 * word) + std::countr_zero(words_[word]);
  }

  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (int i = 0; i < Words; ++i) {
      for (uint64_t bits = words_[i]; bits != 0; bits &= bits - 1) {
        visit((64 * i) + std::countr_zero(bits));
      }
    }
  }

  uint64_t Hash(uint64_t seed) const {
    EachWord([&](int i) { seed = Scramble(seed + words_[i]); });
    return seed;
  }

  // Every cell moved up and also down by `distance`, which is from 1 to 63.
  Bitboard ShiftedBothWays(int distance) const {
    Bitboard shifted;
    EachWord([&](int i) {
      uint64_t bits = (words_[i] << distance) | (words_[i] >> distance);
      if (i > 0) bits |= words_[i - 1] >> (64 - distance);
      if (i + 1 < Words) bits |= words_[i + 1] << (64 - distance);
      shifted.words_[i] = bits;
    });
    return shifted;
  }

  Bitboard& operator|=(const Bitboard& other) {
    EachWord([&](int i) { words_[i] |= other.words_[i]; });
    return *this;
  }
  Bitboard& operator&=(const Bitboard& other) {
    EachWord([&](int i) { words_[i] &= other.words_[i]; });
    return *this;
  }
  Bitboard& operator-=(const Bitboard& other) {
    EachWord([&](int i) { words_[i] &= ~other.words_[i]; });
    return *this;
  }
  friend Bitboard operator|(Bitboard a, const Bitboard& b) { return a |= b; }
  friend Bitboard operator&(Bitboard a, const Bitboard& b) { return a &= b; }
  friend Bitboard operator-(Bitboard a, const Bitboard& b) { return a -= b; }

 private:
  template <typename Visit>
  static void EachWord(const Visit& visit) {
#pragma GCC unroll 8
    for (int i = 0; i < Words; ++i) visit(i);
  }

  std::array<uint64_t, Words> words_{};
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_BITBOARD_H_
