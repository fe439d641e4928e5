#ifndef SPAR_BASE_PLAIN_TEXT_H_
#define SPAR_BASE_PLAIN_TEXT_H_

#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace spar {

// The text with LF for every kind of line end, and no byte-order mark of UTF-8.
inline std::string PlainText(std::string_view saved) {
  return absl::StrReplaceAll(absl::StripPrefix(saved, "\xEF\xBB\xBF"),
                             {{"\r\n", "\n"}, {"\n\r", "\n"}, {"\r", "\n"}});
}

}  // namespace spar

#endif  // SPAR_BASE_PLAIN_TEXT_H_
