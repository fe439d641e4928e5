#include "games/backgammon/match_id.h"

#include <array>
#include <string>

#include "absl/strings/escaping.h"
#include "base/bad_input.h"
#include "games/excerpt.h"

namespace spar::backgammon {
namespace {

constexpr int kMatchIdCharacters = 12;
constexpr int kMatchIdBytes = 9;

// Each byte fills from its low bit, and so does each field. Those left out are
// about the cube, or an offer to resign.
struct BitField {
  int first;
  int count;
};

constexpr BitField kDoublingBits = {0, 4};
constexpr BitField kRollerBit = {6, 1};  // Player 0 or player 1.
constexpr BitField kStageBits = {8, 3};
constexpr BitField kDoubledBit = {12, 1};
constexpr std::array<BitField, 2> kDieBits = {{{15, 3}, {18, 3}}};
constexpr BitField kLengthBits = {21, 15};
constexpr std::array<BitField, 2> kScoreBits = {{{36, 15}, {51, 15}}};

// The stages after it are the ways in which a game ends.
constexpr int kStageOfPlay = 1;

}  // namespace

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
  const Situation situation = {.board = board,
                               .dice = {read(kDieBits[0]), read(kDieBits[1])},
                               .match_length = read(kLengthBits),
                               .own_score = read(kScoreBits[roller]),
                               .enemy_score = read(kScoreBits[1 - roller]),
                               .cube = 1 << read(kDoublingBits),
                               .doubled = read(kDoubledBit) != 0};
  const absl::Status status = read(kStageBits) > kStageOfPlay
                                  ? BadInput("its game is over")
                                  : CheckSituation(situation);
  if (status.ok()) return situation;
  return BadInput("match ID ", id, ": ", status.message());
}

}  // namespace spar::backgammon
