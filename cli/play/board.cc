#include "cli/play/board.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "games/backgammon/position.h"
#include "games/draughts/notation.h"
#include "games/draughts/position.h"
#include "games/go/notation.h"

namespace spar::cli {
namespace {

// Of the 256 colours of a terminal.
enum Paint : uint8_t {
  kBlackPaint = 16,
  kGrainPaint = 52,
  kMarkedPaint = 107,
  kDarkWoodPaint = 137,
  kLightWoodPaint = 180,
  kWhitePaint = 231
};

std::string Painted(std::string_view text, Paint ink, Paint ground) {
  return absl::StrFormat("\x1b[38;5;%d;48;5;%dm%s\x1b[0m", ink, ground, text);
}

// One point, and the space on its left, which brackets the last move.
std::string DrawGoPoint(const go::Position& position, Move point,
                        const BoardView& view) {
  const std::optional<go::Colour> stone = position.StoneAt(point);
  const bool black = stone == go::Colour::kBlack;
  if (view.colour) {
    const Paint ground =
        view.last_move == point ? kMarkedPaint : kDarkWoodPaint;
    if (!stone) return Painted("· ", kGrainPaint, ground);
    return Painted("● ", black ? kBlackPaint : kWhitePaint, ground);
  }
  const int size = position.rules().size;
  std::string text = " .";
  if (view.last_move == point) text[0] = '(';
  if (point % size > 0 && view.last_move == point - 1) text[0] = ')';
  if (stone) text[1] = black ? 'X' : 'O';
  return text;
}

std::string ColumnLetters(const go::Rules& rules) {
  std::string letters = "  ";
  for (int column = 0; column < rules.size; ++column)
    absl::StrAppend(&letters, " ",
                    go::FormatVertex(rules, column).substr(0, 1));
  return letters;
}

std::string DrawGoForPerson(const go::Position& position,
                            const BoardView& view) {
  const go::Rules& rules = position.rules();
  const std::string letters = ColumnLetters(rules);
  std::string text = letters + "\n";
  for (int row = 0; row < rules.size; ++row) {
    absl::StrAppendFormat(&text, "%2d%s", rules.size - row,
                          view.colour ? " " : "");
    const Move first = static_cast<Move>(row) * rules.size;
    for (Move point = first; point < first + rules.size; ++point)
      text += DrawGoPoint(position, point, view);
    const bool closes =
        !view.colour && view.last_move == first + rules.size - 1;
    absl::StrAppend(&text, closes ? ")" : " ", rules.size - row, "\n");
  }
  return absl::StrCat(text, letters, "\nBlack", view.colour ? "" : " (X)",
                      " has taken ", position.Prisoners(go::Colour::kBlack),
                      " and White ", position.Prisoners(go::Colour::kWhite),
                      "; komi is ", rules.komi, "\n");
}

// A dark square with its number.
std::string DrawDraughtsSquare(const draughts::Position& position,
                               draughts::Square square, const BoardView& view) {
  const draughts::Board& board = position.board();
  const bool occupied = draughts::Has(board.occupied(), square);
  const bool king = draughts::Has(board.kings, square);
  const bool black = draughts::Has(board.pieces[draughts::kBlack], square);
  const std::string number =
      absl::StrFormat("%-2d", position.rules().NumberOf(square));
  if (!view.colour) {
    const std::string_view letters = king ? "WB" : "wb";
    return absl::StrCat(occupied ? letters.substr(black ? 1 : 0, 1) : ".",
                        number, " ");
  }
  const bool marked =
      view.last_move && (square == draughts::From(*view.last_move) ||
                         square == draughts::To(*view.last_move));
  const Paint ground = marked ? kMarkedPaint : kDarkWoodPaint;
  const std::string_view piece = king ? "♛ " : "● ";
  return Painted(occupied ? piece : "  ", black ? kBlackPaint : kWhitePaint,
                 ground) +
         Painted(number, kGrainPaint, ground);
}

draughts::Colour ColourOfSide(const draughts::Position& position, Turn side) {
  const draughts::Colour first = position.rules().first;
  return side == Turn::kFirst ? first : draughts::Other(first);
}

std::string DrawDraughtsForPerson(const draughts::Position& position,
                                  const BoardView& view) {
  const int size = position.rules().size;
  const bool turned = ColourOfSide(position, view.person) == draughts::kBlack;
  const std::string light =
      view.colour ? Painted("    ", kGrainPaint, kLightWoodPaint) : "    ";
  std::string text;
  for (int y = 0; y < size; ++y) {
    for (int x = 0; x < size; ++x) {
      const draughts::Square square =
          turned ? draughts::SquareAt(size - 1 - y, size - 1 - x)
                 : draughts::SquareAt(y, x);
      text +=
          (x + y) % 2 == 0 ? light : DrawDraughtsSquare(position, square, view);
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  return text;
}

// The most men that a point shows. A higher stack ends in its count.
constexpr int kStackHeight = 5;

std::string DrawManOfStack(const backgammon::Board& board, int point,
                           int height, bool colour) {
  const bool own = board.own[point] > 0;
  const int men =
      own ? board.own[point] : board.enemy[backgammon::Across(point)];
  std::string text = height == 1 ? " . " : "   ";
  if (men >= height) text = own ? " X " : " O ";
  if (men > height && height == kStackHeight)
    text = absl::StrFormat("%2d ", men);
  if (!colour) return text;
  const Paint ink = own ? kWhitePaint : kBlackPaint;
  return Painted(text, men > 0 ? ink : kGrainPaint,
                 point % 2 == 0 ? kDarkWoodPaint : kMarkedPaint);
}

std::string DrawBackgammonForPerson(const backgammon::Position& position,
                                    const BoardView& view) {
  using backgammon::kHomePoints;
  const backgammon::Board board = position.viewer() == view.person
                                      ? position.board()
                                      : position.board().Turned();
  std::string text;
  // Height 0 is the points' numbers.
  const auto add_row = [&](int first, int step, int height) {
    for (int i = 0; i < 2 * kHomePoints; ++i) {
      const int point = first + (i * step);
      if (i % kHomePoints == 0) text += height == 0 ? " " : "|";
      text += height == 0 ? absl::StrFormat("%2d ", point)
                          : DrawManOfStack(board, point, height, view.colour);
    }
    text += height == 0 ? "\n" : "|\n";
  };
  for (int height = 0; height <= kStackHeight; ++height) add_row(13, 1, height);
  text += '\n';
  for (int height = kStackHeight; height >= 0; --height)
    add_row(12, -1, height);
  for (const auto& [name, side] :
       {std::pair('X', board.own), {'O', board.enemy}}) {
    absl::StrAppendFormat(&text, "%c: %d on the bar, %d off, %d pips\n", name,
                          side[backgammon::kBar], side[backgammon::kOff],
                          backgammon::Pips(side));
  }
  if (const int length = position.rules().match_length; length > 0) {
    const int own = view.person == Turn::kFirst ? 0 : 1;
    absl::StrAppendFormat(&text, "X has %d and O %d, in a match to %d\n",
                          position.score()[own], position.score()[1 - own],
                          length);
  }
  if (position.turn() == view.person) {
    absl::StrAppendFormat(&text, "Your dice: %d %d\n", position.dice().first,
                          position.dice().second);
  }
  return text;
}

// "24/18* 6/4(2)" as the other player numbers the points.
std::string WithPointsAcross(std::string_view play) {
  std::string text;
  while (!play.empty()) {
    const size_t digits =
        std::min(play.find_first_not_of("0123456789"), play.size());
    int point = 0;
    if (!text.ends_with('(') &&
        absl::SimpleAtoi(play.substr(0, digits), &point)) {
      absl::StrAppend(&text, backgammon::Across(point));
      play.remove_prefix(digits);
    } else {
      text += play.front();
      play.remove_prefix(1);
    }
  }
  return text;
}

}  // namespace

std::string DrawForPerson(const State& state, const BoardView& view) {
  if (const auto* position = dynamic_cast<const go::Position*>(&state))
    return DrawGoForPerson(*position, view);
  if (const auto* position = dynamic_cast<const draughts::Position*>(&state))
    return DrawDraughtsForPerson(*position, view);
  if (const auto* position = dynamic_cast<const backgammon::Position*>(&state))
    return DrawBackgammonForPerson(*position, view);
  return state.Diagram();
}

std::string DrawOwners(const go::Rules& rules, std::span<const float> owners) {
  constexpr std::string_view kMarks =
      "Ww.bB";  // Each for a fifth of the range.
  std::string text = ColumnLetters(rules) + "\n";
  for (int row = 0; row < rules.size; ++row) {
    absl::StrAppendFormat(&text, "%2d", rules.size - row);
    for (int column = 0; column < rules.size; ++column) {
      const int fifth = 2.5F * (owners[row * rules.size + column] + 1);
      absl::StrAppendFormat(&text, " %c", kMarks[std::clamp(fifth, 0, 4)]);
    }
    text += '\n';
  }
  return text +
         "B and W are likely to be Black's and White's; b and w lean so\n";
}

std::string NameOfSide(const State& state, Turn side, Turn person) {
  if (dynamic_cast<const go::Position*>(&state) != nullptr)
    return side == Turn::kFirst ? "Black" : "White";
  if (const auto* position = dynamic_cast<const draughts::Position*>(&state))
    return std::string(draughts::NameOf(ColourOfSide(*position, side)));
  return side == person ? "X" : "O";
}

std::string NameMoveForPerson(const State& state, Move move, Turn person) {
  const bool across =
      dynamic_cast<const backgammon::Position*>(&state) != nullptr &&
      state.turn() != person;
  return across ? WithPointsAcross(state.FormatMove(move))
                : state.FormatMove(move);
}

}  // namespace spar::cli
