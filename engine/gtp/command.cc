#include "engine/gtp/command.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "games/go/notation.h"

namespace spar::gtp {

absl::StatusOr<go::Colour> ParseColour(std::string_view text) {
  const std::string name = absl::AsciiStrToLower(text);
  if (name == "b" || name == "black") return go::Colour::kBlack;
  if (name == "w" || name == "white") return go::Colour::kWhite;
  return SyntaxError();
}

absl::StatusOr<int> ParseCount(std::string_view text) {
  int count = 0;
  if (absl::SimpleAtoi(text, &count) && count >= 0) return count;
  return SyntaxError();
}

absl::StatusOr<float> ParseNumber(std::string_view text) {
  float number = 0;
  if (absl::SimpleAtof(text, &number) && std::isfinite(number)) return number;
  return SyntaxError();
}

absl::StatusOr<Move> ParseVertex(const go::Rules& rules, std::string_view text,
                                 std::string_view off_board) {
  absl::StatusOr<Move> move = go::ParseVertex(rules, text);
  if (move.ok()) return move;
  return go::ParseVertex({.size = go::kMaxSize}, text).ok() ? Failure(off_board)
                                                            : SyntaxError();
}

std::string FormatVertices(const go::Rules& rules,
                           std::span<const Move> moves) {
  return absl::StrJoin(moves, " ", [&](std::string* text, Move move) {
    *text += go::FormatVertex(rules, move);
  });
}

}  // namespace spar::gtp
