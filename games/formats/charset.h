#ifndef SPAR_GAMES_FORMATS_CHARSET_H_
#define SPAR_GAMES_FORMATS_CHARSET_H_

#include <optional>
#include <string>
#include <string_view>

namespace spar {

// Text that begins with UTF-16's byte-order mark, as UTF-8 without it. Nothing
// for any other text.
std::optional<std::string> FromUtf16(std::string_view text);

// Text of any character set that keeps ASCII, as UTF-8. `declared` is believed
// unless it is empty or unknown, or the text is UTF-8 already. Bytes that mean
// nothing become U+FFFD.
std::string ToUtf8(std::string_view text, std::string_view declared);

}  // namespace spar

#endif  // SPAR_GAMES_FORMATS_CHARSET_H_
