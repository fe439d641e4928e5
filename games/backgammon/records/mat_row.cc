#include "games/backgammon/records/mat_row.h"

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "games/excerpt.h"
#include "games/formats/utf8.h"

namespace spar::backgammon {
namespace {

// A cell that is alone in its row, and indented so far, is the right one.
constexpr size_t kRightColumn = 16;

struct Keyword {
  std::string_view word;
  std::optional<Entry::Kind> kind;  // None if the winner's cell says it all.
};

constexpr std::array<Keyword, 11> kKeywords = {{
    {"doubles", Entry::Kind::kDouble},
    {"beavers", Entry::Kind::kDouble},
    {"raccoons", Entry::Kind::kDouble},
    {"takes", Entry::Kind::kTake},
    {"accepts", Entry::Kind::kTake},
    {"drops", Entry::Kind::kDrop},
    {"passes", Entry::Kind::kDrop},
    {"rejects", Entry::Kind::kDrop},
    {"wins", Entry::Kind::kWin},
    {"losses", std::nullopt},
    {"resigns", std::nullopt},
}};

const Keyword* FindKeyword(std::string_view word) {
  for (const Keyword& keyword : kKeywords) {
    if (absl::EqualsIgnoreCase(word, keyword.word)) return &keyword;
  }
  return nullptr;
}

bool BeginsWithDice(std::string_view text) {
  return text.size() >= 3 && text[2] == ':';
}

// The columns vary in width, so a cell is known by its first word.
std::pair<std::string_view, std::string_view> SplitCells(std::string_view row) {
  bool first = true;
  for (const std::string_view word :
       absl::StrSplit(row, ' ', absl::SkipEmpty())) {
    const size_t column = word.data() - row.data();
    if (std::exchange(first, false)
            ? column >= kRightColumn
            : BeginsWithDice(word) || FindKeyword(word) != nullptr) {
      return {row.substr(0, column), row.substr(column)};
    }
  }
  return {row, ""};
}

absl::StatusOr<std::optional<Entry>> ParseCell(std::string_view cell) {
  cell = absl::StripAsciiWhitespace(cell);
  if (cell.empty()) return std::nullopt;
  if (BeginsWithDice(cell)) {
    std::string_view play = absl::StripAsciiWhitespace(cell.substr(3));
    if (absl::EqualsIgnoreCase(play, "cannot move") || play.starts_with("???"))
      play = "";
    return Entry{.dice = ToUtf8Line(cell.substr(0, 2)),
                 .play = std::string(play)};
  }
  const std::pair<std::string_view, std::string_view> words =
      absl::StrSplit(cell, ' ', absl::SkipEmpty());
  if (const Keyword* keyword = FindKeyword(words.first)) {
    if (!keyword->kind) return std::nullopt;
    Entry entry = {.kind = *keyword->kind};
    if (entry.kind != Entry::Kind::kWin ||
        absl::SimpleAtoi(words.second, &entry.points)) {
      return entry;
    }
  }
  return absl::InvalidArgumentError(
      absl::StrCat("'", Excerpt(cell),
                   "' is not like 31: 8/5 6/5, Doubles, Takes, Drops or Wins 1 "
                   "point"));
}

}  // namespace

absl::StatusOr<std::vector<Entry>> ParseMatRow(std::string_view row) {
  const auto [left, right] = SplitCells(row);
  std::vector<Entry> entries;
  for (const int side : {0, 1}) {
    SPAR_ASSIGN_OR_RETURN(std::optional<Entry> entry,
                          ParseCell(side == 0 ? left : right));
    if (entry) entries.emplace_back(*std::move(entry)).side = side;
  }
  return entries;
}

}  // namespace spar::backgammon
