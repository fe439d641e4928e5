#include "games/formats/text.h"

#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace spar {
namespace {

// What programs mean by a name is the widest set of its kind.
constexpr auto kWiderCharsets =
    std::to_array<std::pair<std::string_view, std::string_view>>({
        {"iso-8859-1", "CP1252"},
        {"latin1", "CP1252"},
        {"gb2312", "GB18030"},
        {"gb_2312-80", "GB18030"},
        {"gbk", "GB18030"},
        {"shift_jis", "CP932"},
        {"shift-jis", "CP932"},
        {"sjis", "CP932"},
        {"x-sjis", "CP932"},
        {"windows-31j", "CP932"},
        {"euc-kr", "CP949"},
        {"ks_c_5601-1987", "CP949"},
    });

// Nothing if the character set is unknown. `unit` is its least number of bytes.
std::optional<std::string> Convert(std::string_view text,
                                   std::string_view charset, size_t unit = 1) {
  if (charset.empty()) return std::nullopt;  // To iconv it is the locale's.
  for (const auto& [name, wider] : kWiderCharsets) {
    if (absl::EqualsIgnoreCase(charset, name)) charset = wider;
  }
  iconv_t converter = iconv_open("UTF-8", std::string(charset).c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string result;
  std::array<char, 4096> buffer{};
  char* in = const_cast<char*>(text.data());  // It is only read.
  for (size_t left = text.size(); left > 0;) {
    char* out = buffer.data();
    size_t room = buffer.size();
    const bool stuck =
        iconv(converter, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    result.append(buffer.data(), out);
    if (!stuck) continue;
    const size_t skipped = std::min(unit, left);
    in += skipped;
    left -= skipped;
    result += "\uFFFD";
  }
  iconv_close(converter);
  return result;
}

// A declaration that was read as ASCII can name no other kind of set.
bool KeepsAscii(std::string_view charset) {
  constexpr std::string_view kSyntax = "(;[\\])";
  return Convert(kSyntax, charset) == kSyntax;
}

std::string GuessCharset(std::string_view text) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(
      uchardet_new(), uchardet_delete);
  uchardet_handle_data(detector.get(), text.data(), text.size());
  uchardet_data_end(detector.get());
  return uchardet_get_charset(detector.get());
}

}  // namespace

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

std::string ToUtf8Lines(std::string_view text) {
  return absl::StrJoin(absl::StrSplit(text, '\n'), "\n",
                       [](std::string* out, std::string_view line) {
                         out->append(ToUtf8Line(line));
                       });
}

std::optional<std::string> FromUtf16(std::string_view text) {
  const bool little = text.starts_with("\xFF\xFE");
  if (!little && !text.starts_with("\xFE\xFF")) return std::nullopt;
  return Convert(text.substr(2), little ? "UTF-16LE" : "UTF-16BE", /*unit=*/2);
}

std::string ToUtf8(std::string_view text, std::string_view declared) {
  std::optional<std::string> converted = Convert(
      text, KeepsAscii(declared) ? std::string(declared) : GuessCharset(text));
  return converted ? *std::move(converted) : Convert(text, "UTF-8").value();
}

}  // namespace spar
