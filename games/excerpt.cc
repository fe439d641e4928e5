#include "games/excerpt.h"

#include "games/formats/text.h"

namespace spar {

std::string Excerpt(std::string_view text) {
  constexpr size_t kMostBytes = 100;
  constexpr size_t kMostTrailingBytes = 3;  // Of one character.
  if (text.size() <= kMostBytes) return ToUtf8Line(text);
  size_t end = kMostBytes;
  while (end > kMostBytes - kMostTrailingBytes && (text[end] & 0xC0) == 0x80)
    --end;
  return ToUtf8Line(text.substr(0, end)) + "...";
}

}  // namespace spar
