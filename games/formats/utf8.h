#ifndef SPAR_GAMES_FORMATS_UTF8_H_
#define SPAR_GAMES_FORMATS_UTF8_H_

#include <string>
#include <string_view>

namespace spar {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool IsUtf8(std::string_view text);

// Text from a record file as one line of UTF-8. What is not UTF-8 already is
// taken for Latin-1, and control characters become spaces.
std::string ToUtf8Line(std::string_view text);

}  // namespace spar

#endif  // SPAR_GAMES_FORMATS_UTF8_H_
