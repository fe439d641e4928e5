#include "games/formats/utf8.h"

#include <array>
#include <bit>
#include <cstdint>

#include "absl/strings/ascii.h"

namespace spar {

bool IsUtf8(std::string_view text) {
  // The first code point that needs so many bytes.
  constexpr std::array<uint32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  while (!text.empty()) {
    const auto lead = static_cast<uint8_t>(text.front());
    const size_t length = std::countl_one(lead);
    if (length == 1 || length > 4 || length > text.size()) return false;
    uint32_t code = lead & (0x7F >> length);
    for (size_t i = 1; i < length; ++i) {
      if ((text[i] & 0xC0) != 0x80) return false;
      code = (code << 6) | (text[i] & 0x3F);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < kLeast[length] || code > 0x10FFFF || surrogate) return false;
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return true;
}

std::string ToUtf8Line(std::string_view text) {
  const bool is_utf8 = IsUtf8(text);
  std::string line;
  for (const char letter : text) {
    const auto byte = static_cast<uint8_t>(letter);
    if (byte < 0x80 || is_utf8) {
      line += absl::ascii_iscntrl(byte) ? ' ' : letter;
    } else {
      line += static_cast<char>(0xC0 | (byte >> 6));
      line += static_cast<char>(0x80 | (byte & 0x3F));
    }
  }
  return line;
}

}  // namespace spar
