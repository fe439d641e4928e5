#include "engine/gnubg/fibs_board.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/backgammon/ids.h"

namespace spar::engine {
namespace {

using backgammon::Across;
using backgammon::Board;
using backgammon::kBar;
using backgammon::kCheckers;
using backgammon::kOff;

// The line shows the board from the side whose men count as positive. Fields 0
// to 2 are "board" and two names, and the rest are numbers.
enum Field : uint8_t {
  kLength = 3,
  kScores,  // The negative side's first, but after a double the other's.
  kPlaces =
      kScores +
      2,  // The negative side's bar, 24 points, and the positive side's bar.
  kTurn = kPlaces + kBar + 1,
  kDice,
  kCube = kDice + 4,
  kMayDouble,  // The positive side, and then the negative.
  kDoubled = kMayDouble + 2,
  kColour,
  kDirection,
  kHome,
  kBarPlace,
  kCheckersOff,
  kCheckersOnBar = kCheckersOff + 2,
  kNotCrawford = kCheckersOnBar + 4,  // Two, of which either will do.
  kFieldCount = kNotCrawford + 2,
};

using Fields = std::array<int, kFieldCount>;

using Owner = backgammon::Situation::Owner;

constexpr int kUnlimitedMatch = 9999;

int PositiveScoreField(bool doubled) { return kScores + (doubled ? 0 : 1); }
int NegativeScoreField(bool doubled) { return kScores + (doubled ? 1 : 0); }

absl::StatusOr<Fields> ParseFields(std::string_view line) {
  const std::vector<std::string_view> words = absl::StrSplit(line, ':');
  if (words.front() != "board") return BadInput("a line begins with 'board:'");
  if (words.size() != kFieldCount) {
    return BadInput("a board has ", int{kFieldCount}, " fields, not ",
                    words.size());
  }
  Fields fields = {};
  for (int i = kLength; i < kFieldCount; ++i) {
    if (!absl::SimpleAtoi(words[i], &fields[i]))
      return BadInput("field ", i, " is not a number");
  }
  return fields;
}

absl::StatusOr<Board> ParseMen(const Fields& fields) {
  Board board = {.own = {}, .enemy = {}};
  for (int place = 0; place <= kBar; ++place) {
    const int men = fields[kPlaces + place];
    if (men < (place == kBar ? 0 : -kCheckers) ||
        men > (place == 0 ? 0 : kCheckers))
      return BadInput("field ", kPlaces + place, " cannot be ", men);
    (men > 0 ? board.own[place] : board.enemy[Across(place)]) = std::abs(men);
  }
  SPAR_ASSIGN_OR_RETURN(board, backgammon::Completed(board));
  if (board.own[kOff] == kCheckers || board.enemy[kOff] == kCheckers)
    return BadInput("the game is over");
  return board;
}

}  // namespace

std::string FormatFibsBoard(const backgammon::Situation& fibs) {
  const auto& [own, enemy] = fibs.board;
  Fields fields = {};
  fields[kLength] = fibs.match_length;
  fields[NegativeScoreField(fibs.doubled)] = fibs.enemy_score;
  fields[PositiveScoreField(fibs.doubled)] = fibs.own_score;
  for (int place = 1; place <= kBar; ++place) {
    fields[kPlaces + place] += own[place];
    fields[kPlaces + Across(place)] -= enemy[place];
  }
  fields[kTurn] = fields[kColour] = 1;
  fields[kDice] = fibs.dice.first;
  fields[kDice + 1] = fibs.dice.second;
  fields[kCube] = fibs.cube;
  // Even without a cube, as two zeros here would mean a double.
  fields[kMayDouble] = fibs.owner != Owner::kOther;
  fields[kMayDouble + 1] = fibs.owner != Owner::kRoller;
  fields[kNotCrawford + 1] = !fibs.crawford;
  fields[kDoubled] = fibs.doubled ? 1 : 0;
  fields[kDirection] = -1;
  fields[kBarPlace] = kBar;
  fields[kCheckersOff] = own[kOff];
  fields[kCheckersOff + 1] = enemy[kOff];
  fields[kCheckersOnBar] = own[kBar];
  fields[kCheckersOnBar + 1] = enemy[kBar];
  return "board:spar:gnubg:" +
         absl::StrJoin(std::span(fields).subspan(kLength), ":");
}

absl::StatusOr<backgammon::Situation> ParseFibsBoard(std::string_view line) {
  SPAR_ASSIGN_OR_RETURN(const Fields fields, ParseFields(line));
  if (fields[kColour] != 1 || fields[kDirection] != -1)
    return BadInput("the colour must be 1, and the direction -1");
  if (fields[kTurn] != 1 && fields[kTurn] != -1)
    return BadInput("the turn must be 1 or -1");
  const bool doubled = fields[kDoubled] != 0;
  backgammon::Situation fibs = {
      .dice = {fields[kDice], fields[kDice + 1]},
      .match_length = fields[kLength] == kUnlimitedMatch ? 0 : fields[kLength],
      .own_score = fields[PositiveScoreField(doubled)],
      .enemy_score = fields[NegativeScoreField(doubled)],
      .cube = fields[kCube],
      .doubled = doubled};
  SPAR_ASSIGN_OR_RETURN(fibs.board, ParseMen(fields));
  SPAR_RETURN_IF_ERROR(CheckSituation(fibs));
  fibs.crawford =
      fibs.match_length > 1 && fields[kNotCrawford] == 0 &&
      fields[kNotCrawford + 1] == 0 &&
      std::max(fibs.own_score, fibs.enemy_score) == fibs.match_length - 1;
  if (const bool positive_may = fields[kMayDouble] != 0;
      positive_may != (fields[kMayDouble + 1] != 0)) {
    fibs.owner =
        positive_may == (fields[kTurn] > 0) ? Owner::kRoller : Owner::kOther;
  }

  if (fields[kTurn] < 0) {
    fibs.board = fibs.board.Turned();
    std::swap(fibs.own_score, fibs.enemy_score);
  }
  return fibs;
}

}  // namespace spar::engine
