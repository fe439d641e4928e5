#include "games/draughts/fen.h"

#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/draughts/notation.h"
#include "games/excerpt.h"

namespace spar::draughts {
namespace {

constexpr size_t kMaxLength = 1000;

std::optional<Colour> ColourOf(std::string_view letter) {
  if (letter == "W" || letter == "w") return kWhite;
  if (letter == "B" || letter == "b") return kBlack;
  return std::nullopt;
}

// Places "5", "K5" or "1-12".
absl::Status Place(const Rules& rules, Colour colour, std::string_view item,
                   Board& board) {
  const bool king =
      absl::ConsumePrefix(&item, "K") || absl::ConsumePrefix(&item, "k");
  const size_t dash = item.find('-');
  SPAR_ASSIGN_OR_RETURN(const Square first,
                        ParseSquare(rules, item.substr(0, dash)));
  Square last = first;
  if (dash != std::string_view::npos) {
    SPAR_ASSIGN_OR_RETURN(last, ParseSquare(rules, item.substr(dash + 1)));
    if (last < first)
      return BadInput("the range ", Excerpt(item), " runs backwards");
  }
  const Squares squares = rules.squares & (Only(last + 1) - Only(first));
  if (const Squares twice = squares & board.occupied(); twice != 0)
    return BadInput("square ", rules.NumberOf(First(twice)), " is given twice");
  if (const Squares late = squares & rules.crowning_row[colour];
      late != 0 && !king) {
    const int number = rules.NumberOf(First(late));
    return BadInput(NameOf(colour), "'s man on ", number,
                    " stands on its crowning row; write K", number,
                    " for a king");
  }
  board.pieces[colour] |= squares;
  if (king) board.kings |= squares;
  return absl::OkStatus();
}

absl::StatusOr<Board> ParseFields(const Rules& rules, std::string_view text) {
  const std::string bare = absl::StrReplaceAll(text, {{" ", ""}, {"\"", ""}});
  std::vector<std::string_view> fields =
      absl::StrSplit(absl::StripSuffix(bare, "."), ':');
  // Some servers add move counters, as in ":H0:F1".
  while (fields.size() > 3 && fields.back().find_first_of("HF") == 0)
    fields.pop_back();
  const std::optional<Colour> to_move = ColourOf(fields[0]);
  if (fields.size() != 3 || !to_move) {
    return BadInput(
        "write the side to move, White's squares and Black's, as in "
        "W:W21,K22:B1-4");
  }
  Board board = {.to_move = *to_move};
  std::optional<Colour> previous;
  for (const std::string_view field : {fields[1], fields[2]}) {
    const std::optional<Colour> colour = ColourOf(field.substr(0, 1));
    if (!colour || colour == previous)
      return BadInput("one list of squares must begin with W, and one with B");
    previous = colour;
    for (const std::string_view item :
         absl::StrSplit(field.substr(1), ',', absl::SkipEmpty())) {
      SPAR_RETURN_IF_ERROR(Place(rules, *colour, item, board));
    }
  }
  return board;
}

}  // namespace

absl::StatusOr<Board> ParseFen(const Rules& rules, std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.empty() || text == "start") return rules.start();
  if (text.size() > kMaxLength)
    return BadInput("a FEN has at most ", kMaxLength, " characters");
  absl::StatusOr<Board> board = ParseFields(rules, text);
  if (board.ok()) return board;
  return BadInput("FEN '", Excerpt(text), "': ", board.status().message());
}

std::string FormatFen(const Rules& rules, const Board& board) {
  std::string fen(NameOf(board.to_move).substr(0, 1));
  for (const Colour colour : {kWhite, kBlack}) {
    absl::StrAppend(&fen, ":", NameOf(colour).substr(0, 1));
    ForEach(board.pieces[colour], [&](Square square) {
      absl::StrAppend(&fen, square == First(board.pieces[colour]) ? "" : ",",
                      Has(board.kings, square) ? "K" : "",
                      rules.NumberOf(square));
    });
  }
  return fen;
}

}  // namespace spar::draughts
