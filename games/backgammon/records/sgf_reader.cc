#include "games/backgammon/records/sgf_reader.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/backgammon/records/score_sheet.h"

namespace spar::backgammon {
namespace {

// The letters a to x are White's points 1 to 24; y is the bar and z is off.
std::optional<int> PlaceOf(char letter, int side) {
  if (letter < 'a' || letter > 'z') return std::nullopt;
  if (letter >= 'y') return letter == 'y' ? kBar : kOff;
  const int point = letter - 'a' + 1;
  return side == 0 ? point : Across(point);
}

// A cube action, or the dice and two letters for each step: "31hefe".
std::optional<Entry> ParseAction(std::string_view text, int side) {
  if (text == "double") return Entry{Entry::Kind::kDouble, side};
  if (text == "take") return Entry{Entry::Kind::kTake, side};
  if (text == "drop") return Entry{Entry::Kind::kDrop, side};
  if (text.empty() || text.size() % 2 != 0) return std::nullopt;
  Entry entry = {.side = side, .dice = std::string(text.substr(0, 2))};
  for (size_t i = 2; i < text.size(); i += 2) {
    const std::optional<int> from = PlaceOf(text[i], side);
    const std::optional<int> to = PlaceOf(text[i + 1], side);
    if (!from || !to) return std::nullopt;
    absl::StrAppend(&entry.play, i > 2 ? " " : "", *from, "/", *to);
  }
  return entry;
}

// As in "W+2", "B+1R" or "B+1Resign".
std::optional<Entry> ParseResult(std::string_view text) {
  Entry entry = {Entry::Kind::kWin, text.starts_with('B') ? 1 : 0};
  const bool has_winner =
      absl::ConsumePrefix(&text, "W+") || absl::ConsumePrefix(&text, "B+");
  if (has_winner &&
      absl::SimpleAtoi(text.substr(0, text.find('R')), &entry.points)) {
    return entry;
  }
  return std::nullopt;
}

// A value of MI, such as "length:7".
bool ReadMatchInfo(std::string_view text, ScoreSheet& sheet) {
  if (absl::ConsumePrefix(&text, "length:"))
    return absl::SimpleAtoi(text, &sheet.rules.match_length);
  if (absl::ConsumePrefix(&text, "ws:"))
    return absl::SimpleAtoi(text, &sheet.standing.score.front());
  if (absl::ConsumePrefix(&text, "bs:"))
    return absl::SimpleAtoi(text, &sheet.standing.score.back());
  return true;
}

// A value of RU, such as "Crawford:CrawfordGame".
absl::Status ReadRules(std::string_view text, ScoreSheet& sheet) {
  if (absl::StrContains(text, "gammon")) {
    return BadInput(
        "variants such as Nackgammon and Hypergammon cannot be read");
  }
  if (absl::StrContains(text, "NoCube")) sheet.rules.cube = false;
  sheet.rules.jacoby |= absl::StrContains(text, "Jacoby");
  sheet.standing.crawford |= absl::StrContains(text, "CrawfordGame");
  return absl::OkStatus();
}

// A value of AW or AB adds a checker. One of AE clears a place, or a range:
// "a:y".
bool ReadSetUp(std::string_view name, std::string_view text, Board& board) {
  const bool is_range = name == "AE" && text.size() == 3 && text[1] == ':';
  if (text.size() != 1 && !is_range) return false;
  if (!PlaceOf(text.front(), 0) || !PlaceOf(text.back(), 0)) return false;
  for (char letter = text.front(); letter <= text.back(); ++letter) {
    uint8_t& white = board.own[*PlaceOf(letter, 0)];
    uint8_t& black = board.enemy[*PlaceOf(letter, 1)];
    if (name == "AE") {
      white = black = 0;
    } else if (++(name == "AW" ? white : black) > kCheckers) {
      return false;
    }
  }
  return true;
}

absl::Status ReadValue(const SgfProperty& property, std::string_view text,
                       ScoreSheet& sheet) {
  const std::string& name = property.name;
  bool readable = true;
  if (name == "W" || name == "B") {
    std::optional<Entry> entry = ParseAction(text, name == "W" ? 0 : 1);
    if (!entry) return UnreadableSgf(name, text);
    entry->line = property.line;
    entry->number = static_cast<int>(sheet.entries.size()) + 1;
    sheet.entries.push_back(*std::move(entry));
  } else if (name == "PW" || name == "PB") {
    sheet.players[name == "PW" ? 0 : 1] = text;
  } else if (name == "MI") {
    readable = ReadMatchInfo(text, sheet);
  } else if (name == "RU") {
    return ReadRules(text, sheet);
  } else if (name == "CP" && (text == "w" || text == "b")) {
    sheet.standing.cube.owner = text == "w" ? Turn::kFirst : Turn::kSecond;
  } else if (name == "AE" || name == "AW" || name == "AB" || name == "CV") {
    if (!sheet.entries.empty()) {
      return BadInput("a set-up in the middle of a game is not supported");
    }
    if (!sheet.set_up) sheet.set_up = Board();
    readable = name == "CV" ? absl::SimpleAtoi(text, &sheet.standing.cube.value)
                            : ReadSetUp(name, text, *sheet.set_up);
  }
  return readable ? absl::OkStatus() : UnreadableSgf(name, text);
}

}  // namespace

absl::StatusOr<Record> ReadSgf(std::string_view file, const SgfGame& game,
                               const RecordOptions& options) {
  ScoreSheet sheet;
  sheet.number = game.number;
  sheet.line = game.line;
  sheet.rules.cube = true;
  for (const SgfNode& node : game.main_line()) {
    for (const SgfProperty& property : node.properties) {
      for (const std::string& value : property.values) {
        const absl::Status status = ReadValue(property, SgfLine(value), sheet);
        if (status.ok()) continue;
        return RecordError(file, property.line, game.number, 0,
                           status.message());
      }
    }
  }
  sheet.tags = game.Tags();
  if (const SgfProperty* result = game.Find("RE")) {
    if (const std::optional<Entry> win = ParseResult(game.Value("RE")))
      sheet.entries.emplace_back(*win).line = result->line;
  }
  return CheckSheet(file, sheet, options);
}

}  // namespace spar::backgammon
