#include "games/go/notation.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/excerpt.h"
#include "games/formats/sgf_record.h"
#include "games/go/scoring/count.h"

namespace spar::go {
namespace {

constexpr std::string_view kColumns = "ABCDEFGHJKLMNOPQRST";

std::string Quoted(std::string_view text) {
  return absl::StrCat("'", Excerpt(text), "'");
}

absl::Status ReadSetting(const Rules& rules, std::string_view word,
                         SetUp& set_up) {
  const std::string lower = absl::AsciiStrToLower(word);
  const std::pair<std::string_view, std::string_view> setting =
      absl::StrSplit(lower, absl::MaxSplits('=', 1));
  const auto [key, value] = setting;
  if (key == "turn" && (value == "b" || value == "w")) {
    set_up.mover = value == "b" ? Colour::kBlack : Colour::kWhite;
    return absl::OkStatus();
  }
  if (key != "black" && key != "white") {
    return BadInput(Quoted(word),
                    " is not black=POINTS, white=POINTS, turn=B or turn=W");
  }
  SPAR_ASSIGN_OR_RETURN(const std::vector<Move> points,
                        ParsePointList(rules, value));
  std::vector<Move>& stones = key == "black" ? set_up.black : set_up.white;
  stones.insert(stones.end(), points.begin(), points.end());
  return absl::OkStatus();
}

}  // namespace

std::string FormatVertex(const Rules& rules, Move move) {
  if (move == rules.pass()) return "pass";
  return absl::StrCat(kColumns.substr(move % rules.size, 1),
                      rules.size - (move / rules.size));
}

absl::StatusOr<Move> ParseVertex(const Rules& rules, std::string_view text) {
  if (absl::EqualsIgnoreCase(text, "pass")) return rules.pass();
  if (text.size() >= 2 &&
      std::ranges::all_of(text.substr(1), absl::ascii_isdigit)) {
    const size_t column =
        kColumns.substr(0, rules.size).find(absl::ascii_toupper(text.front()));
    int row = 0;
    if (column != std::string_view::npos &&
        absl::SimpleAtoi(text.substr(1), &row) && row >= 1 &&
        row <= rules.size) {
      return (static_cast<Move>(rules.size - row) * rules.size) + column;
    }
  }
  return BadInput(Quoted(text), " is not a point from A1 to ",
                  FormatVertex(rules, rules.size - 1), ", or pass");
}

std::string FormatPointList(const Rules& rules, std::span<const Move> points) {
  return absl::StrJoin(points, ",", [&](std::string* out, Move point) {
    out->append(FormatVertex(rules, point));
  });
}

absl::StatusOr<std::vector<Move>> ParsePointList(const Rules& rules,
                                                 std::string_view text) {
  std::vector<Move> points;
  for (const std::string_view vertex :
       absl::StrSplit(text, absl::ByAnyChar(", "), absl::SkipEmpty())) {
    SPAR_ASSIGN_OR_RETURN(points.emplace_back(), ParseVertex(rules, vertex));
  }
  return points;
}

std::string FormatScore(float black_lead) { return FormatSgfScore(black_lead); }

absl::StatusOr<std::unique_ptr<Position>> ParsePosition(const Rules& rules,
                                                        std::string_view text) {
  SPAR_ASSIGN_OR_RETURN(Sequence sequence, ParseSequence(rules, text));
  return std::move(sequence.end);
}

absl::StatusOr<Sequence> ParseSequence(const Rules& rules,
                                       std::string_view text) {
  const std::vector<std::string_view> all =
      absl::StrSplit(text, absl::ByAsciiWhitespace(), absl::SkipEmpty());
  std::span<const std::string_view> words = all;
  SetUp set_up;
  for (; !words.empty() && absl::StrContains(words.front(), '=');
       words = words.subspan(1)) {
    SPAR_RETURN_IF_ERROR(ReadSetting(rules, words.front(), set_up));
  }

  Sequence sequence;
  SPAR_ASSIGN_OR_RETURN(sequence.start, words.size() == all.size()
                                            ? Position::Start(rules)
                                            : Position::Start(rules, set_up));
  sequence.end = Position::Start(rules);
  sequence.end->CopyFrom(*sequence.start);
  for (size_t i = 0; i < words.size(); ++i) {
    sequence.end->PlayOn();
    const absl::StatusOr<Move> move = sequence.end->ParseMove(words[i]);
    if (!move.ok())
      return BadInput("move ", i + 1, ": ", move.status().message());
    sequence.end->Play(sequence.moves.emplace_back(*move));
  }
  return sequence;
}

std::string FormatSetUp(const Position& start) {
  const Rules& rules = start.rules();
  const SetUp set_up = SetUpOf(start);
  std::string text;
  if (!set_up.black.empty())
    absl::StrAppend(&text, "black=", FormatPointList(rules, set_up.black), " ");
  if (!set_up.white.empty())
    absl::StrAppend(&text, "white=", FormatPointList(rules, set_up.white), " ");
  if (set_up.mover == Colour::kWhite) return text + "turn=W";
  const bool placing_handicap = !start.IsLegal(rules.pass());
  if (text.empty() && (rules.handicap == 0 || placing_handicap)) return "";
  return text + "turn=B";
}

}  // namespace spar::go
