#include "games/go/records/sgf_handicap.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::go {
namespace {

// In lower case, which no property of SGF is.
constexpr std::string_view kBonusTag = "handicap_bonus";
constexpr std::string_view kPointsTag = "handicap_points";

// Black's stones before White's first turn.
int StonesGiven(int declared, const SgfStretch& first, const Rules& rules) {
  // In a position from later in the game, only HA can tell.
  if (std::ranges::count(first.edits, PointMark::kWhite) > 0)
    return std::min(declared, MaxHandicap(rules.size, Placement::kFree));
  const int set_up =
      static_cast<int>(std::ranges::count(first.edits, PointMark::kBlack));
  int stones = set_up;
  std::span<const SgfMove> moves = first.moves;
  for (; !moves.empty(); moves = moves.subspan(1)) {
    const bool pass = moves.front().point == rules.pass();
    if (moves.front().colour == Colour::kBlack) {
      stones += pass ? 0 : 1;
    } else if (!pass || stones >= declared) {
      break;  // Some servers have White pass while the handicap is placed.
    }
  }
  // A row of Black's stones and then a row of White's is a position.
  const auto is_white_stone = [&](const SgfMove& move) {
    return move.colour == Colour::kWhite && move.point != rules.pass();
  };
  if (declared < 2 && moves.size() >= 2 &&
      std::ranges::all_of(moves.first(2), is_white_stone))
    return set_up;
  return std::max(stones, rules.handicap);
}

}  // namespace

absl::StatusOr<HandicapAward> AwardHandicap(std::optional<HandicapBonus> bonus,
                                            int declared,
                                            const SgfStretch& first,
                                            Rules& rules) {
  const int points = BonusPoints(bonus.value_or(HandicapBonus::kNone),
                                 StonesGiven(declared, first, rules));
  rules.komi += static_cast<float>(points);
  if (rules.komi <= kMaxKomi) return HandicapAward{bonus, points};
  return BadInput("KM and White's ", points,
                  " points for the handicap come to more than ", kMaxKomi);
}

void NoteAward(const HandicapAward& award, Record& record) {
  if (!award.bonus) return;
  record.tags.emplace_back(std::string(kBonusTag),
                           absl::StrCat(static_cast<int>(*award.bonus)));
  record.tags.emplace_back(std::string(kPointsTag), absl::StrCat(award.points));
}

HandicapAward AwardOf(const Record& record) {
  HandicapAward award;
  for (const auto& [name, value] : record.tags) {
    int number = 0;
    if (!absl::SimpleAtoi(value, &number)) continue;
    if (name == kBonusTag) award.bonus = static_cast<HandicapBonus>(number);
    if (name == kPointsTag) award.points = number;
  }
  return award;
}

}  // namespace spar::go
