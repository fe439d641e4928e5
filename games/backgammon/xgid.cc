#include "games/backgammon/xgid.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/bad_input.h"
#include "base/status_macros.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/position_id.h"
#include "games/excerpt.h"

namespace spar::backgammon {
namespace {

constexpr std::string_view kXgidMark = "XGID=";
constexpr int kMostDoublings = 15;

// Whoever is on roll, all is told from the side at the bottom of the screen.
enum XgidField : uint8_t {
  kXgidMen,
  kXgidDoublings,
  kXgidCubeOwner,
  kXgidTurn,  // 1 for the bottom, and -1 for the top.
  kXgidDice,
  kXgidBottomScore,
  kXgidTopScore,
  kXgidCubeRules,  // Crawford in a match; Jacoby and beavers for money.
  kXgidLength,
  kXgidCubeLimit,  // May be left out.
  kXgidFields,
};

// The top's bar, the bottom's points from 1 to 24, and the bottom's bar. A is
// one man of the bottom's, B two, and so on; a and b are the top's.
absl::StatusOr<Board> ParseXgidMen(std::string_view letters) {
  if (letters.size() != kBar + 1) {
    return BadInput("its board has ", letters.size(), " characters, not ",
                    kBar + 1);
  }
  Board board = {.own = {}, .enemy = {}};
  for (int place = 0; place <= kBar; ++place) {
    const char letter = letters[place];
    if (letter >= 'A' && letter < 'A' + kMen && place != 0) {
      board.own[place] = letter - 'A' + 1;
    } else if (letter >= 'a' && letter < 'a' + kMen && place != kBar) {
      board.enemy[Across(place)] = letter - 'a' + 1;
    } else if (letter != '-') {
      return BadInput("character ", place + 1, " of its board cannot be '",
                      Excerpt(letters.substr(place, 1)), "'");
    }
  }
  return Completed(board);
}

absl::StatusOr<Situation> ParseXgidFields(std::string_view text) {
  const std::vector<std::string_view> fields = absl::StrSplit(text, ':');
  if (fields.size() != kXgidFields && fields.size() != kXgidCubeLimit) {
    return BadInput("it needs ", int{kXgidFields},
                    " fields between colons, and has ", fields.size());
  }
  absl::Status numbers;
  const auto number = [&](XgidField field, std::string_view name, int least,
                          int most = std::numeric_limits<int>::max()) {
    int value = 0;
    if (absl::SimpleAtoi(fields[field], &value) && value >= least &&
        value <= most)
      return value;
    numbers.Update(
        BadInput("its ", name, " cannot be '", Excerpt(fields[field]), "'"));
    return 0;
  };
  Situation situation = {
      .match_length = number(kXgidLength, "match length", 0),
      .own_score = number(kXgidBottomScore, "first score", 0),
      .enemy_score = number(kXgidTopScore, "second score", 0),
      .cube = 1 << number(kXgidDoublings, "cube", 0, kMostDoublings)};
  const int turn = number(kXgidTurn, "turn", -1, 1);
  number(kXgidCubeOwner, "cube's owner", -1, 1);
  number(kXgidCubeRules, "Crawford or Jacoby field", 0, 3);
  if (fields.size() == kXgidFields) number(kXgidCubeLimit, "cube's limit", 0);
  SPAR_RETURN_IF_ERROR(numbers);
  if (turn == 0) return BadInput("its turn is 0, so nobody is on roll");

  SPAR_ASSIGN_OR_RETURN(situation.board, ParseXgidMen(fields[kXgidMen]));
  // A double, a beaver or a raccoon stands in place of the dice.
  const std::string_view dice = fields[kXgidDice];
  situation.doubled = dice == "D" || dice == "B" || dice == "R";
  if (!situation.doubled && dice != "00") {
    SPAR_ASSIGN_OR_RETURN(situation.dice, ParseDice(dice));
  }
  if (turn < 0) {
    situation.board = situation.board.Turned();
    std::swap(situation.own_score, situation.enemy_score);
  }
  SPAR_RETURN_IF_ERROR(CheckSituation(situation));
  return situation;
}

}  // namespace

bool IsXgid(std::string_view text) {
  return absl::StartsWithIgnoreCase(text, kXgidMark) ||
         std::ranges::count(text, ':') >= kXgidLength;
}

absl::StatusOr<Situation> ParseXgid(std::string_view text) {
  const bool marked = absl::StartsWithIgnoreCase(text, kXgidMark);
  absl::StatusOr<Situation> situation =
      ParseXgidFields(text.substr(marked ? kXgidMark.size() : 0));
  if (situation.ok()) return situation;
  return BadInput("'", Excerpt(text),
                  "' is not an XGID: ", situation.status().message());
}

}  // namespace spar::backgammon
