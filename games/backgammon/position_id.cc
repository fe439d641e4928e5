#include "games/backgammon/position_id.h"

#include <numeric>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "games/excerpt.h"

namespace spar::backgammon {
namespace {

// For the side not on roll and then the other, each place from 1 to the bar has
// a 1 for each man and then a 0. Each byte fills from its low bit.
constexpr int kBytes = 10;
constexpr int kCharacters = 14;

}  // namespace

std::string FormatPositionId(const Board& board) {
  std::string bytes(kBytes, '\0');
  int bit = 0;
  for (const Side& side : {board.enemy, board.own}) {
    for (int place = 1; place <= kBar; ++place, ++bit) {
      for (int man = 0; man < side[place]; ++man, ++bit)
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | (1 << (bit % 8)));
    }
  }
  return absl::Base64Escape(bytes).substr(0, kCharacters);
}

absl::StatusOr<Board> ParsePositionId(std::string_view id) {
  std::string bytes;
  if (id.size() != kCharacters || !absl::Base64Unescape(id, &bytes) ||
      bytes.size() != kBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", Excerpt(id), "' is not a position ID, which has ",
                     kCharacters, " letters like 4HPwATDgc/ABMA"));
  }
  Board board = {.own = {}, .enemy = {}};
  int bit = 0;
  const auto next_is_man = [&] {
    const int at = bit++;
    return at < 8 * kBytes && ((bytes[at / 8] >> (at % 8)) & 1) != 0;
  };
  for (Side* side : {&board.enemy, &board.own}) {
    for (int place = 1; place <= kBar; ++place) {
      while (next_is_man()) ++(*side)[place];
    }
  }
  absl::StatusOr<Board> completed = Completed(board);
  if (completed.ok()) return completed;
  return absl::InvalidArgumentError(
      absl::StrCat("position ", id, ": ", completed.status().message()));
}

absl::StatusOr<Board> Completed(Board board) {
  for (Side* side : {&board.own, &board.enemy}) {
    const int men = std::reduce(side->begin() + 1, side->end(), 0);
    if (men > kMen) {
      return absl::InvalidArgumentError(
          absl::StrCat("a side has ", men, " men, which is more than ", kMen));
    }
    (*side)[kOff] = kMen - men;
  }
  for (int point = 1; point <= kPoints; ++point) {
    if (board.own[point] > 0 && board.enemy[Across(point)] > 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("both sides have men on point ", point));
    }
  }
  if (board.own[kOff] == kMen && board.enemy[kOff] == kMen)
    return absl::InvalidArgumentError("there are no men on the board");
  return board;
}

}  // namespace spar::backgammon
