#include "games/backgammon/ids.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/backgammon/notation.h"
#include "games/excerpt.h"

namespace spar::backgammon {
namespace {

// For the side not on roll and then the other, each place from 1 to the bar has
// a 1 for each checker and then a 0. Each byte fills from its low bit.
constexpr int kBytes = 10;
constexpr int kCharacters = 14;

constexpr int kMatchIdCharacters = 12;
constexpr int kMatchIdBytes = 9;

// Each byte fills from its low bit, and so does each field. The one left out
// is an offer to resign.
struct BitField {
  int first;
  int count;
};

constexpr BitField kDoublingBits = {0, 4};
constexpr BitField kOwnerBits = {4, 2};  // Player 0, player 1, or else nobody.
constexpr BitField kRollerBit = {6, 1};
constexpr BitField kCrawfordBit = {7, 1};
constexpr BitField kStageBits = {8, 3};
constexpr BitField kDeciderBit = {11, 1};
constexpr BitField kDoubledBit = {12, 1};
constexpr std::array<BitField, 2> kDieBits = {{{15, 3}, {18, 3}}};
constexpr BitField kLengthBits = {21, 15};
constexpr std::array<BitField, 2> kScoreBits = {{{36, 15}, {51, 15}}};
constexpr BitField kNoJacobyBit = {66, 1};

constexpr int kInTheMiddle = 3;

// The stages after it are the ways in which a game ends.
constexpr int kStageOfPlay = 1;

constexpr std::string_view kXgidMark = "XGID=";
constexpr int kMostDoublings = 15;

// Whoever is on roll, all is told from the side at the bottom of the screen.
enum XgidField : uint8_t {
  kXgidCheckers,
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
// one checker of the bottom's, B two, and so on; a and b are the top's.
absl::StatusOr<Board> ParseXgidCheckers(std::string_view letters) {
  if (letters.size() != kBar + 1) {
    return BadInput("its board has ", letters.size(), " characters, not ",
                    kBar + 1);
  }
  Board board = {.own = {}, .enemy = {}};
  for (int place = 0; place <= kBar; ++place) {
    const char letter = letters[place];
    if (letter >= 'A' && letter < 'A' + kCheckers && place != 0) {
      board.own[place] = letter - 'A' + 1;
    } else if (letter >= 'a' && letter < 'a' + kCheckers && place != kBar) {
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
  if (const int owner = number(kXgidCubeOwner, "cube's owner", -1, 1)) {
    situation.owner =
        owner == turn ? Situation::Owner::kRoller : Situation::Owner::kOther;
  }
  (situation.match_length > 0 ? situation.crawford : situation.jacoby) =
      number(kXgidCubeRules, "Crawford or Jacoby field", 0, 3) % 2 == 1;
  if (fields.size() == kXgidFields) number(kXgidCubeLimit, "cube's limit", 0);
  SPAR_RETURN_IF_ERROR(numbers);
  if (turn == 0) return BadInput("its turn is 0, so nobody is on roll");

  SPAR_ASSIGN_OR_RETURN(situation.board,
                        ParseXgidCheckers(fields[kXgidCheckers]));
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

std::string FormatPositionId(const Board& board) {
  std::string bytes(kBytes, '\0');
  int bit = 0;
  for (const Side& side : {board.enemy, board.own}) {
    for (int place = 1; place <= kBar; ++place, ++bit) {
      for (int checker = 0; checker < side[place]; ++checker, ++bit)
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | (1 << (bit % 8)));
    }
  }
  return absl::Base64Escape(bytes).substr(0, kCharacters);
}

absl::StatusOr<Board> ParsePositionId(std::string_view id) {
  std::string bytes;
  if (id.size() != kCharacters || !absl::Base64Unescape(id, &bytes) ||
      bytes.size() != kBytes) {
    return BadInput("'", Excerpt(id), "' is not a position ID, which has ",
                    kCharacters, " letters like 4HPwATDgc/ABMA");
  }
  Board board = {.own = {}, .enemy = {}};
  int bit = 0;
  const auto next_is_checker = [&] {
    const int at = bit++;
    return at < 8 * kBytes && ((bytes[at / 8] >> (at % 8)) & 1) != 0;
  };
  for (Side* side : {&board.enemy, &board.own}) {
    for (int place = 1; place <= kBar; ++place) {
      while (next_is_checker()) ++(*side)[place];
    }
  }
  absl::StatusOr<Board> completed = Completed(board);
  if (completed.ok()) return completed;
  return BadInput("position ", id, ": ", completed.status().message());
}

absl::StatusOr<Board> Completed(Board board) {
  for (Side* side : {&board.own, &board.enemy}) {
    const int checkers = std::reduce(side->begin() + 1, side->end(), 0);
    if (checkers > kCheckers) {
      return BadInput("a side has ", checkers, " checkers, which is more than ",
                      kCheckers);
    }
    (*side)[kOff] = kCheckers - checkers;
  }
  for (int point = 1; point <= kPoints; ++point) {
    if (board.own[point] > 0 && board.enemy[Across(point)] > 0) {
      return BadInput("both sides have checkers on point ", point);
    }
  }
  if (board.own[kOff] == kCheckers && board.enemy[kOff] == kCheckers)
    return BadInput("there are no checkers on the board");
  return board;
}

absl::StatusOr<Situation> ParseMatchId(std::string_view id,
                                       const Board& board) {
  std::string bytes;
  if (id.size() != kMatchIdCharacters || !absl::Base64Unescape(id, &bytes) ||
      bytes.size() != kMatchIdBytes) {
    return BadInput("'", Excerpt(id), "' is not a match ID, which has ",
                    kMatchIdCharacters, " letters like cAkLAAAAAAAE");
  }
  const auto read = [&bytes](BitField field) {
    int value = 0;
    for (int bit = field.first + field.count - 1; bit >= field.first; --bit)
      value = (value << 1) | ((bytes[bit / 8] >> (bit % 8)) & 1);
    return value;
  };
  const int roller = read(kRollerBit);
  Situation situation = {.board = board,
                         .dice = {read(kDieBits[0]), read(kDieBits[1])},
                         .match_length = read(kLengthBits),
                         .own_score = read(kScoreBits[roller]),
                         .enemy_score = read(kScoreBits[1 - roller]),
                         .cube = 1 << read(kDoublingBits),
                         .doubled = read(kDoubledBit) != 0,
                         .crawford = read(kCrawfordBit) != 0};
  situation.jacoby = situation.match_length == 0 && read(kNoJacobyBit) == 0;
  if (const int owner = read(kOwnerBits); owner <= 1) {
    situation.owner =
        owner == roller ? Situation::Owner::kRoller : Situation::Owner::kOther;
  }
  const absl::Status status = read(kStageBits) > kStageOfPlay
                                  ? BadInput("its game is over")
                                  : CheckSituation(situation);
  if (status.ok()) return situation;
  return BadInput("match ID ", id, ": ", status.message());
}

std::string FormatMatchId(const Situation& situation) {
  std::string bytes(kMatchIdBytes, '\0');
  const auto write = [&bytes](BitField field, int value) {
    for (int i = 0; i < field.count; ++i) {
      const int bit = field.first + i;
      bytes[bit / 8] =
          static_cast<char>(bytes[bit / 8] | (((value >> i) & 1) << (bit % 8)));
    }
  };
  write(kDoublingBits,
        std::bit_width(static_cast<unsigned>(situation.cube)) - 1);
  write(kOwnerBits, situation.owner == Situation::Owner::kNobody
                        ? kInTheMiddle
                        : situation.owner == Situation::Owner::kRoller);
  write(kRollerBit, 1);
  write(kCrawfordBit, situation.crawford);
  write(kStageBits, kStageOfPlay);
  write(kDeciderBit, !situation.doubled);
  write(kDoubledBit, situation.doubled);
  write(kDieBits[0], situation.dice.first);
  write(kDieBits[1], situation.dice.second);
  write(kLengthBits, situation.match_length);
  write(kScoreBits[0], situation.enemy_score);
  write(kScoreBits[1], situation.own_score);
  write(kNoJacobyBit, !situation.jacoby);
  return absl::Base64Escape(bytes);
}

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
