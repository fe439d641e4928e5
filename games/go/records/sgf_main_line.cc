#include "games/go/records/sgf_main_line.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/record.h"

namespace spar::go {
namespace {

// In lower case and without space, as mailers break lines anywhere.
std::string Squeezed(std::string_view value) {
  std::string text = absl::AsciiStrToLower(SgfText(value));
  std::erase_if(text, absl::ascii_isspace);
  return text;
}

bool IsNoPoint(std::string_view text) {
  return text.empty() || text == "tt" || text == "pass";
}

std::optional<int> SgfPoint(int size, std::string_view text) {
  const auto fits = [&](char letter) {
    return letter >= 'a' && letter < 'a' + size;
  };
  if (text.size() != 2 || !std::ranges::all_of(text, fits)) return std::nullopt;
  return ((text[1] - 'a') * size) + (text[0] - 'a');
}

absl::Status OffBoard(int size, std::string_view name, std::string_view value) {
  return BadInput(UnreadableSgf(name, value).message(),
                  ": it is no point of a board of ", size, " lines");
}

// Each value is a point, or two corners of a rectangle: "aa:cb".
absl::Status MarkPoints(int size, const SgfProperty& property, PointMark mark,
                        std::vector<PointMark>& marks) {
  for (const std::string& value : property.values) {
    const std::string text = Squeezed(value);
    if (IsNoPoint(text)) continue;
    const std::pair<std::string_view, std::string_view> corners =
        absl::StrSplit(text, absl::MaxSplits(':', 1));
    const std::optional<int> a = SgfPoint(size, corners.first);
    const std::optional<int> b =
        corners.second.empty() ? a : SgfPoint(size, corners.second);
    if (!a || !b) return OffBoard(size, property.name, value);
    const auto [left, right] = std::minmax({*a % size, *b % size});
    const auto [top, bottom] = std::minmax({*a / size, *b / size});
    for (int row = top; row <= bottom; ++row)
      std::fill_n(&marks[(row * size) + left], right - left + 1, mark);
  }
  return absl::OkStatus();
}

class MainLineReader {
 public:
  MainLineReader(const Rules& rules, int line) : rules_(rules) {
    BeginStretch(line);
    result_.territory.resize(rules.points());
  }

  int moves() const { return moves_; }
  SgfMainLine Take() { return std::move(result_); }

  absl::Status ReadSetUp(const SgfProperty& property) {
    const std::string& name = property.name;
    if (name != "AB" && name != "AW" && name != "AE") return absl::OkStatus();
    if (!stretch().moves.empty()) BeginStretch(property.line);
    const PointMark mark = name == "AE" ? PointMark::kEmpty : MarkOf(name);
    return MarkPoints(rules_.size, property, mark, stretch().edits);
  }

  // Between moves it says nothing that the next move does not. FF[1] numbers
  // the colours.
  void ReadTurn(const SgfProperty& property) {
    if (!stretch().moves.empty()) return;
    const std::string text = Squeezed(property.values.front());
    if (text.starts_with('b') || text == "1") stretch().turn = Colour::kBlack;
    if (text.starts_with('w') || text == "2") stretch().turn = Colour::kWhite;
  }

  absl::Status ReadMove(const SgfProperty& property) {
    if (property.name != "B" && property.name != "W") return absl::OkStatus();
    if (++moves_ > kMaxRecordMoves)
      return BadInput("it is over the limit of ", kMaxRecordMoves, " moves");
    const std::string value = absl::StrJoin(property.values, "][");
    const std::string text = Squeezed(value);
    const std::optional<int> point = SgfPoint(rules_.size, text);
    if (!point && !IsNoPoint(text))
      return OffBoard(rules_.size, property.name, value);
    stretch().moves.push_back(
        {.colour = property.name == "B" ? Colour::kBlack : Colour::kWhite,
         .point = point ? static_cast<Move>(*point) : rules_.pass(),
         .number = moves_,
         .line = property.line});
    if (point) std::ranges::fill(result_.territory, PointMark::kNone);
    return absl::OkStatus();
  }

  // It is only markup, and a slip in it does not spoil the game.
  void ReadTerritory(const SgfProperty& property) {
    if (property.name != "TB" && property.name != "TW") return;
    MarkPoints(rules_.size, property, MarkOf(property.name), result_.territory)
        .IgnoreError();
  }

 private:
  static PointMark MarkOf(std::string_view name) {
    return name.ends_with('B') ? PointMark::kBlack : PointMark::kWhite;
  }

  SgfStretch& stretch() { return result_.stretches.back(); }

  void BeginStretch(int line) {
    result_.stretches.emplace_back().line = line;
    stretch().edits.resize(rules_.points());
  }

  const Rules& rules_;
  SgfMainLine result_;
  int moves_ = 0;
};

}  // namespace

absl::StatusOr<SgfMainLine> ReadMainLine(std::string_view file,
                                         const SgfGame& game,
                                         const Rules& rules) {
  MainLineReader reader(rules, game.line);
  for (const SgfNode& node : game.main_line()) {
    // A node's set-up comes before its move, whatever their order.
    for (const SgfProperty& property : node.properties) {
      if (const absl::Status status = reader.ReadSetUp(property); !status.ok())
        return RecordError(file, property.line, game.number, 0,
                           status.message());
    }
    if (const SgfProperty* turn = node.Find("PL")) reader.ReadTurn(*turn);
    for (const SgfProperty& property : node.properties) {
      if (const absl::Status status = reader.ReadMove(property); !status.ok())
        return RecordError(file, property.line, game.number, reader.moves(),
                           status.message());
    }
    for (const SgfProperty& property : node.properties)
      reader.ReadTerritory(property);
  }
  return reader.Take();
}

}  // namespace spar::go
