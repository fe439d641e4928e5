#ifndef SPAR_BASE_PLAIN_TEXT_H_
#define SPAR_BASE_PLAIN_TEXT_H_

#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace spar {

// That of UTF-8, with which programs on Windows begin a file.
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The text with no byte-order mark, and no white space at either end.
inline std::string_view TrimPlainText(std::string_view saved) {
  return absl::StripAsciiWhitespace(absl::StripPrefix(saved, kByteOrderMark));
}

// The text with LF for every kind of line end, and no byte-order mark.
inline std::string PlainText(std::string_view saved) {
  return absl::StrReplaceAll(absl::StripPrefix(saved, kByteOrderMark),
                             {{"\r\n", "\n"}, {"\n\r", "\n"}, {"\r", "\n"}});
}

}  // namespace spar

#endif  // SPAR_BASE_PLAIN_TEXT_H_
