#ifndef SPAR_GAMES_FORMATS_TEXT_H_
#define SPAR_GAMES_FORMATS_TEXT_H_

#include <optional>
#include <string>
#include <string_view>

#include "base/plain_text.h"

namespace spar {

bool IsUtf8(std::string_view text);

// Text from a record file as one line of UTF-8. What is not UTF-8 already is
// taken for Latin-1, and control characters become spaces.
std::string ToUtf8Line(std::string_view text);
// The same for each of its lines.
std::string ToUtf8Lines(std::string_view text);

// Text that begins with UTF-16's byte-order mark, as UTF-8 without it. Nothing
// for any other text.
std::optional<std::string> FromUtf16(std::string_view text);

// Text as UTF-8, from the encoding that it declares. uchardet guesses if
// `declared` names none that keeps ASCII. Bytes that mean nothing become
// U+FFFD, also in text of which there is no guess.
std::string ToUtf8(std::string_view text, std::string_view declared);

}  // namespace spar

#endif  // SPAR_GAMES_FORMATS_TEXT_H_
