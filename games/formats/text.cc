#include "games/formats/text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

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

namespace {

// The default of SGF, Latin-1, as Windows extends it.
constexpr const char* kWestern = "CP1252";

// What programs mean by a name is the widest set of its kind.
constexpr auto kWiderCharsets =
    std::to_array<std::pair<std::string_view, const char*>>({
        {"gb", "GB18030"},
        {"shift", "CP932"},
        {"sjis", "CP932"},
        {"x-sjis", "CP932"},
        {"windows-31j", "CP932"},
        {"euc-kr", "CP949"},
        {"ks_c", "CP949"},
    });

// A set of two-byte characters, and how to know a game record in it.
struct EasternCharset {
  const char* name;
  // The bytes of its everyday characters.
  uint8_t first_lead;
  uint8_t last_lead;
  uint8_t first_trail;
  // Particles, surnames and terms of Go, of three bytes each.
  std::string_view telltales;
};

// Those that fit less text come first, and win a tie.
constexpr auto kEasternCharsets = std::to_array<EasternCharset>({
    {"CP949", 0xA1, 0xC8, 0xA1, "흑백단급승집불계바둑기전이김박최조신는다의에"},
    {"CP932", 0x81, 0x9F, 0x40, "黒白段級勝目半中押碁棋戦本名田山藤のはにをで"},
    {"GB18030", 0xA1, 0xD7, 0xA1, "黑白段级胜目子中盘围棋赛王李张刘陈古的是不"},
    {"EUC-JP", 0xA1, 0xCF, 0xA1,
     "黒白段級勝目半中押碁棋戦本名田山藤のはにをで"},
    {"CP950", 0xA1, 0xC6, 0x40, "黑白段級勝目子中盤圍棋賽王李張林陳周的是不"},
});

struct Conversion {
  std::string text;
  int64_t bad_bytes = 0;
};

// Nothing if the character set is unknown. `unit` is its least number of bytes.
std::optional<Conversion> Convert(std::string_view text, const char* charset,
                                  size_t unit = 1) {
  iconv_t converter = iconv_open("UTF-8", charset);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  Conversion result;
  std::array<char, 4096> buffer{};
  char* in = const_cast<char*>(text.data());  // It is only read.
  for (size_t left = text.size(); left > 0;) {
    char* out = buffer.data();
    size_t room = buffer.size();
    const bool stuck =
        iconv(converter, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    result.text.append(buffer.data(), out);
    if (!stuck) continue;
    const size_t skipped = std::min(unit, left);
    in += skipped;
    left -= skipped;
    result.text += "\uFFFD";
    ++result.bad_bytes;
  }
  iconv_close(converter);
  return result;
}

bool IsHighByte(char byte) { return static_cast<uint8_t>(byte) >= 0x80; }

// 0 unless most of the text's characters are everyday ones in this set.
int Likelihood(std::string_view text, const EasternCharset& charset) {
  int everyday = 0;
  int all = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    if (!IsHighByte(text[i])) continue;
    const auto lead = static_cast<uint8_t>(text[i]);
    const auto trail = static_cast<uint8_t>(text[++i]);
    ++all;
    everyday += lead >= charset.first_lead && lead <= charset.last_lead &&
                trail >= charset.first_trail;
  }
  if (2 * everyday <= all) return 0;
  const std::optional<Conversion> converted = Convert(text, charset.name);
  if (!converted) return 0;
  int telltales = 0;
  for (size_t i = 0; i < charset.telltales.size(); i += 3)
    telltales +=
        absl::StrContains(converted->text, charset.telltales.substr(i, 3));
  return everyday + (2 * telltales);
}

const char* GuessCharset(std::string_view text) {
  // A server may cut a name in the middle of a character.
  const std::optional<Conversion> utf8 = Convert(text, "UTF-8");
  if (utf8 && 3 * utf8->bad_bytes < std::ranges::count_if(text, IsHighByte))
    return "UTF-8";
  // Accented letters mostly stand alone.
  const auto both_high = [](char a, char b) {
    return IsHighByte(a) && IsHighByte(b);
  };
  if (std::ranges::adjacent_find(text, both_high) == text.end())
    return kWestern;
  const char* best = kWestern;
  int most = 0;
  for (const EasternCharset& charset : kEasternCharsets) {
    const int likelihood = Likelihood(text, charset);
    if (likelihood > most) best = charset.name;
    most = std::max(most, likelihood);
  }
  return best;
}

// iconv's name for a set that was declared, or "" if it cannot be the text's.
std::string BelievedCharset(std::string_view declared) {
  std::string name = absl::AsciiStrToLower(declared);
  if (name == "iso-8859-1" || name == "latin1") return kWestern;
  for (const auto& [prefix, wider] : kWiderCharsets) {
    if (name.starts_with(prefix)) return wider;
  }
  if (name.empty() || name.starts_with("utf")) return "";
  constexpr std::string_view kSyntax = "(;[\\])";
  const std::optional<Conversion> syntax = Convert(kSyntax, name.c_str());
  return syntax && syntax->text == kSyntax ? name : "";
}

}  // namespace

std::optional<std::string> FromUtf16(std::string_view text) {
  const bool little = text.starts_with("\xFF\xFE");
  if (!little && !text.starts_with("\xFE\xFF")) return std::nullopt;
  std::optional<Conversion> converted =
      Convert(text.substr(2), little ? "UTF-16LE" : "UTF-16BE", /*unit=*/2);
  if (!converted) return std::nullopt;
  return std::move(converted->text);
}

std::string ToUtf8(std::string_view text, std::string_view declared) {
  // ISO 2022 passes for ASCII, but for its escapes.
  if (IsUtf8(text) && !absl::StrContains(text, '\x1B'))
    return std::string(text);
  const std::string believed = BelievedCharset(declared);
  if (believed.empty() && IsUtf8(text)) return std::string(text);
  std::optional<Conversion> converted =
      Convert(text, believed.empty() ? GuessCharset(text) : believed.c_str());
  return converted ? std::move(converted->text) : std::string(text);
}

}  // namespace spar
