#include "games/go/sgf.h"

#include <memory>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "games/go/notation.h"
#include "games/go/position.h"

namespace spar::go {
namespace {

constexpr int kMovesPerLine = 12;

std::string Property(std::string_view name, std::string_view text) {
  if (text.empty()) return "";
  return absl::StrCat(
      name, "[",
      absl::StrReplaceAll(
          text, {{"\\", "\\\\"}, {"]", "\\]"}, {"\n", " "}, {"\r", " "}}),
      "]");
}

std::string Coordinates(const Rules& rules, Move move) {
  if (move == rules.pass()) return "";
  return {static_cast<char>('a' + (move % rules.size)),
          static_cast<char>('a' + (move / rules.size))};
}

std::string ResultOf(const Rules& rules, const Transcript& transcript) {
  if (transcript.conceded_by != Turn::kOver) {
    return absl::StrCat(transcript.conceded_by == Turn::kFirst ? "W+" : "B+",
                        transcript.forfeited ? "F" : "R");
  }
  const std::unique_ptr<Position> position = Position::Start(rules);
  for (const Move move : transcript.moves) position->Play(move);
  return position->turn() == Turn::kOver ? FormatScore(position->Score()) : "";
}

}  // namespace

std::string FormatSgf(const Rules& rules, const Transcript& transcript) {
  std::string sgf =
      absl::StrCat("(;FF[4]GM[1]CA[UTF-8]SZ[", rules.size, "]KM[", rules.komi,
                   "]RU[Chinese]", Property("PB", transcript.first_player),
                   Property("PW", transcript.second_player),
                   Property("RE", ResultOf(rules, transcript)));
  for (size_t i = 0; i < transcript.moves.size(); ++i) {
    absl::StrAppend(&sgf, i % kMovesPerLine == 0 ? "\n" : "",
                    i % 2 == 0 ? ";B[" : ";W[",
                    Coordinates(rules, transcript.moves[i]), "]");
  }
  return sgf + ")\n";
}

}  // namespace spar::go
