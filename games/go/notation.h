#ifndef SPAR_GAMES_GO_NOTATION_H_
#define SPAR_GAMES_GO_NOTATION_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/go/position.h"
#include "games/go/rules.h"

namespace spar::go {

// GTP's vertices: "E5" or "pass", in either case, with no column I.
std::string FormatVertex(const Rules& rules, Move move);
absl::StatusOr<Move> ParseVertex(const Rules& rules, std::string_view text);

// Points with commas between them. Spaces are read too.
std::string FormatPointList(const Rules& rules, std::span<const Move> points);
absl::StatusOr<std::vector<Move>> ParsePointList(const Rules& rules,
                                                 std::string_view text);

// "B+3.5", "W+1", or "0" for a draw.
std::string FormatScore(float black_lead);

// Reads an optional set-up and then moves: "black=C3,G7 white=E5 turn=W D4
// pass".
absl::StatusOr<std::unique_ptr<Position>> ParsePosition(const Rules& rules,
                                                        std::string_view text);

// The same text, taken apart.
struct Sequence {
  std::unique_ptr<Position> start;
  std::vector<Move> moves;
  std::unique_ptr<Position> end;
};
absl::StatusOr<Sequence> ParseSequence(const Rules& rules,
                                       std::string_view text);

// The set-up of a position in which no move has been played. It is empty for
// an empty board on which the rules' own game begins.
std::string FormatSetUp(const Position& start);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_NOTATION_H_
