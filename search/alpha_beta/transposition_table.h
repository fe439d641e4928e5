#ifndef SPAR_SEARCH_ALPHA_BETA_TRANSPOSITION_TABLE_H_
#define SPAR_SEARCH_ALPHA_BETA_TRANSPOSITION_TABLE_H_

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace spar::search {

// What searches have found out about positions, by their hashes. Any threads
// may Find and Store at once. An entry is one word, so none is ever half
// written.
class TranspositionTable {
 public:
  struct Entry {
    int16_t score;
    uint8_t move;  // The best one's place among the legal moves, from 1, or 0.
    uint8_t depth : 6;
    bool at_least : 1;  // With both, the score is exact.
    bool at_most : 1;
  };

  static constexpr int kMaxDepth = 63;

  // Makes room for up to so many entries, within the limit. It never shrinks,
  // and forgets everything if it grows.
  void Reserve(size_t entries, size_t max_bytes) {
    const size_t count = std::bit_floor(std::max<size_t>(
        std::min(entries / kWays, max_bytes / sizeof(Bucket)), 1));
    if (count > buckets_.size()) buckets_ = std::vector<Bucket>(count);
  }

  // The entries so far will give way to new ones.
  void Age() { age_ = (age_ + 1) % kAges; }

  std::optional<Entry> Find(uint64_t hash) const {
    for (const std::atomic<Slot>& way : buckets_[IndexOf(hash)].ways) {
      const Slot slot = way.load(std::memory_order_relaxed);
      if (slot.key == KeyOf(hash)) return slot.entry;
    }
    return std::nullopt;
  }

  // It takes the place of its position's, or else of the least valuable.
  void Store(uint64_t hash, const Entry& entry) {
    auto& ways = buckets_[IndexOf(hash)].ways;
    const auto worth = [&](const std::atomic<Slot>& way) {
      const Slot slot = way.load(std::memory_order_relaxed);
      if (slot.key == KeyOf(hash)) return -1;
      return slot.entry.depth + (slot.age == age_ ? kMaxDepth : 0);
    };
    std::ranges::min_element(ways, {}, worth)
        ->store({entry, KeyOf(hash), age_}, std::memory_order_relaxed);
  }

 private:
  static constexpr int kWays = 4;
  static constexpr uint32_t kAges = 4;

  struct alignas(uint64_t) Slot {
    Entry entry;
    uint32_t key : 30;  // Never 0, unless the slot is empty.
    uint32_t age : 2;
  };

  struct alignas(kWays * sizeof(Slot)) Bucket {
    std::array<std::atomic<Slot>, kWays> ways = {};
  };

  size_t IndexOf(uint64_t hash) const { return hash & (buckets_.size() - 1); }
  static uint32_t KeyOf(uint64_t hash) {
    return std::max<uint32_t>(hash >> 34, 1);
  }

  std::vector<Bucket> buckets_ = std::vector<Bucket>(1);
  uint32_t age_ = 1;
};

}  // namespace spar::search

#endif  // SPAR_SEARCH_ALPHA_BETA_TRANSPOSITION_TABLE_H_
