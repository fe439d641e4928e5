#include "engine/hub/notation.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/draughts/moves.h"
#include "games/draughts/notation.h"

namespace spar::engine {
namespace {

using draughts::Board;
using draughts::Captured;
using draughts::From;
using draughts::Has;
using draughts::Only;
using draughts::Rules;
using draughts::Square;
using draughts::To;

// By colour.
constexpr std::string_view kMen = "wb";
constexpr std::string_view kKings = "WB";

char LetterAt(const Board& board, Square square) {
  if (!Has(board.occupied(), square)) return 'e';
  const bool black = Has(board.pieces[draughts::kBlack], square);
  return (Has(board.kings, square) ? kKings : kMen)[black ? 1 : 0];
}

absl::Status Place(const Rules& rules, int number, char letter, Board& board) {
  if (letter == 'e') return absl::OkStatus();
  const Square square = rules.Numbered(number);
  for (const draughts::Colour colour : {draughts::kWhite, draughts::kBlack}) {
    if (letter == kKings[colour]) {
      board.kings |= Only(square);
    } else if (letter != kMen[colour]) {
      continue;
    } else if (Has(rules.crowning_row[colour], square)) {
      return BadInput(draughts::NameOf(colour), "'s man on ", number,
                      " stands on its crowning row");
    }
    board.pieces[colour] |= Only(square);
    return absl::OkStatus();
  }
  return BadInput("square ", number, " holds '", std::string(1, letter),
                  "', which is not w, b, W, B or e");
}

}  // namespace

std::string_view HubVariant(const Rules& rules) {
  return rules.name == draughts::kInternational.name ? "normal" : rules.name;
}

std::string FormatHubBoard(const Rules& rules, const Board& board) {
  std::string text(1, kKings[board.to_move]);
  for (int number = 1; number <= rules.square_count(); ++number)
    text += LetterAt(board, rules.Numbered(number));
  return text;
}

absl::StatusOr<Board> ParseHubBoard(const Rules& rules, std::string_view text) {
  if (std::ssize(text) != 1 + rules.square_count()) {
    return BadInput("a position in ", rules.name, " has ",
                    1 + rules.square_count(), " letters, not ", text.size());
  }
  if (text[0] != 'W' && text[0] != 'B')
    return BadInput("a position begins with the side to move, W or B");
  Board board = {.to_move =
                     text[0] == 'W' ? draughts::kWhite : draughts::kBlack};
  for (int number = 1; number <= rules.square_count(); ++number)
    SPAR_RETURN_IF_ERROR(Place(rules, number, text[number], board));
  return board;
}

std::string FormatHubMoves(const Rules& rules, std::span<const Move> moves) {
  return absl::StrJoin(moves, " ", [&](std::string* text, Move move) {
    absl::StrAppend(text, rules.NumberOf(From(move)),
                    Captured(move) == 0 ? "-" : "x", rules.NumberOf(To(move)));
    draughts::ForEach(Captured(move), [&](Square square) {
      absl::StrAppend(text, "x", rules.NumberOf(square));
    });
  });
}

absl::StatusOr<Move> ParseHubMove(const Rules& rules, const Board& board,
                                  std::string_view text) {
  const std::vector<std::string_view> words =
      absl::StrSplit(text, absl::ByAnyChar("-x"));
  if (words.size() < 2)
    return BadInput("'", text, "' is not a move like 32-28 or 28x19x23");
  SPAR_ASSIGN_OR_RETURN(const Square from, ParseSquare(rules, words[0]));
  SPAR_ASSIGN_OR_RETURN(const Square to, ParseSquare(rules, words[1]));
  draughts::Squares taken = 0;
  for (const std::string_view word : std::span(words).subspan(2)) {
    SPAR_ASSIGN_OR_RETURN(const Square square, ParseSquare(rules, word));
    taken |= Only(square);
  }

  draughts::MoveBuffer room;
  std::vector<Move> same_ends;
  for (const Move move : ListMoves(rules, board, room)) {
    if (From(move) != from || To(move) != to) continue;
    if (Captured(move) == taken) return move;
    same_ends.push_back(move);
  }
  if (same_ends.size() == 1 && taken == 0) return same_ends.front();
  if (same_ends.empty()) {
    // The ends alone are in the usual notation, whose reader knows the cause.
    return draughts::ParseMove(
        rules, board, text.substr(0, words[0].size() + 1 + words[1].size()));
  }
  return BadInput(text, " does not list the pieces taken; its ends fit ",
                  FormatHubMoves(rules, same_ends));
}

absl::StatusOr<HubPosition> HubPosition::Parse(const draughts::Rules& rules,
                                               const HubMessage& message) {
  draughts::Board board = rules.start();
  if (const auto text = message.Find("pos")) {
    SPAR_ASSIGN_OR_RETURN(board, ParseHubBoard(rules, *text));
  } else if (!message.Has("start") && !message.Has("moves")) {
    return absl::InvalidArgumentError("pos needs pos=POSITION");
  }

  HubPosition result(rules, board);
  int number = 0;
  for (const std::string_view text :
       absl::StrSplit(message.Find("moves").value_or(""),
                      absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    ++number;
    const absl::StatusOr<Move> move =
        ParseHubMove(rules, result.position_.board(), text);
    if (!move.ok())
      return BadInput("move ", number, ": ", move.status().message());
    result.Play(*move);
    result.position_.PlayOn();
    if (result.position_.clock().king_plies() == 0) result.repeatable_.clear();
  }
  return result;
}

void HubPosition::Play(Move move) {
  repeatable_.push_back(position_.board());
  position_.Play(move);
  if (position_.clock().king_plies() == 0) repeatable_.clear();
}

bool HubPosition::operator==(const HubPosition& other) const {
  return position_.board() == other.position_.board() &&
         repeatable_ == other.repeatable_ &&
         position_.clock().ending_share() ==
             other.position_.clock().ending_share();
}

}  // namespace spar::engine
