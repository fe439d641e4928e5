#ifndef SPAR_GAMES_GO_SUPERKO_H_
#define SPAR_GAMES_GO_SUPERKO_H_

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <vector>

namespace spar::go {

// The hashes of every arrangement of stones that a game has passed through.
class Superko {
 public:
  // Up to `capacity` hashes can then be added, or assigned, without allocating.
  explicit Superko(int capacity) { hashes_.reserve(capacity); }

  void Add(uint64_t hash) {
    hashes_.push_back(hash);
    filter_[hash % kFilterBits] = true;
  }

  bool Contains(uint64_t hash) const {
    return filter_[hash % kFilterBits] &&
           std::ranges::find(hashes_, hash) != hashes_.end();
  }

 private:
  static constexpr int kFilterBits = 2048;

  std::vector<uint64_t> hashes_;
  std::bitset<kFilterBits> filter_;  // Spares most look-ups the search.
};

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_SUPERKO_H_
