#include "rpc/half_packing.h"

#include <bit>
#include <cstdint>

namespace spar::rpc {
namespace {

constexpr uint32_t kSign = 0x8000'0000;
constexpr int kBitsDropped = 13;
constexpr uint32_t kDropped = (1 << kBitsDropped) - 1;
// The floats that half precision has as normal numbers, and the difference in
// the bias of their exponents.
constexpr uint32_t kLeast = 0x3880'0000;
constexpr uint32_t kMost = 0x477f'e000;
constexpr uint32_t kBias = 0x3800'0000;
constexpr uint16_t kEscape = 0xffff;

bool IsInRange(uint32_t word) {
  return (word & ~kSign) >= kLeast && (word & ~kSign) <= kMost;
}

template <typename Word>
void Put(Word word, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

template <typename Word>
bool Take(std::string_view& bytes, Word& word) {
  if (bytes.size() < sizeof word) return false;
  bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
  bytes.remove_prefix(sizeof word);
  return true;
}

}  // namespace

float RoundToHalf(float value) {
  const auto word = std::bit_cast<uint32_t>(value);
  return IsInRange(word)
             ? std::bit_cast<float>((word + (kDropped / 2)) & ~kDropped)
             : value;
}

std::string PackHalves(std::string_view bytes) {
  std::string packed;
  for (uint32_t word = 0; Take(bytes, word);) {
    if (word == 0) {
      Put<uint16_t>(0, packed);
    } else if (IsInRange(word) && (word & kDropped) == 0) {
      Put<uint16_t>(
          ((word & kSign) >> 16) | (((word & ~kSign) - kBias) >> kBitsDropped),
          packed);
    } else {
      Put(kEscape, packed);
      Put(word, packed);
    }
  }
  return packed;
}

bool UnpackHalves(std::string_view packed, std::string& bytes) {
  for (uint16_t half = 0; Take(packed, half);) {
    uint32_t word = 0;
    if (half == kEscape) {
      if (!Take(packed, word)) return false;
    } else if (half != 0) {
      const uint32_t sign = (uint32_t{half} << 16) & kSign;
      word = sign | (((half & 0x7fffU) << kBitsDropped) + kBias);
    }
    Put(word, bytes);
  }
  return packed.empty();
}

}  // namespace spar::rpc
