#include "games/go/records/book_notation.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace spar::go {
namespace {

struct Corner {
  bool right;
  bool bottom;
};

// The rank and the file count from 1 at the corner, up to `last`.
std::optional<Move> PointFrom(const Rules& rules, Corner corner, int rank,
                              int file, int last) {
  if (std::min(rank, file) < 1 || std::max(rank, file) > last)
    return std::nullopt;
  const int x = corner.right ? rules.size - file : file - 1;
  const int y = corner.bottom ? rules.size - rank : rank - 1;
  return (y * rules.size) + x;
}

int MiddleLine(const Rules& rules) { return (rules.size + 1) / 2; }

bool AllDigits(std::string_view text) {
  return std::ranges::all_of(text, absl::ascii_isdigit);
}

// Takes a number from 1 to 10 off the front, or else gives 0.
int TakeLineNumber(std::string_view& digits) {
  if (absl::ConsumePrefix(&digits, "10")) return 10;
  if (digits.empty()) return 0;
  const int number = digits.front() - '0';
  digits.remove_prefix(1);
  return number;
}

}  // namespace

std::optional<Move> ParseEnglishPoint(const Rules& rules,
                                      std::string_view text) {
  if (text.size() != 3 || !AllDigits(text) || text[0] < '1' || text[0] > '4')
    return std::nullopt;
  const auto line = [](char digit) { return digit == '0' ? 10 : digit - '0'; };
  const Corner corner = {.right = text[0] >= '3',
                         .bottom = text[0] == '2' || text[0] == '4'};
  return PointFrom(rules, corner, line(text[1]), line(text[2]),
                   MiddleLine(rules));
}

std::optional<Move> ParseJapanesePoint(const Rules& rules,
                                       std::string_view text) {
  int rank = 0;
  if (text.empty() || !AllDigits(text.substr(1)) ||
      !absl::SimpleAtoi(text.substr(1), &rank))
    return std::nullopt;
  const int file = absl::ascii_tolower(text.front()) - 'a' + 1;
  return PointFrom(rules, {.right = true, .bottom = false}, rank, file,
                   rules.size);
}

std::optional<Move> ParseChinesePoint(const Rules& rules,
                                      std::string_view text) {
  if (text.empty()) return std::nullopt;
  const char quarter = absl::ascii_toupper(text.front());
  text.remove_prefix(1);
  if (quarter < 'A' || quarter > 'D' || !AllDigits(text)) return std::nullopt;
  const int first = TakeLineNumber(text);
  const int second = TakeLineNumber(text);
  if (!text.empty()) return std::nullopt;
  const Corner corner = {.right = quarter == 'A' || quarter == 'D',
                         .bottom = quarter >= 'C'};
  const bool rank_first = quarter == 'A' || quarter == 'C';
  return PointFrom(rules, corner, rank_first ? first : second,
                   rank_first ? second : first, MiddleLine(rules));
}

}  // namespace spar::go
