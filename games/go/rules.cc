#include "games/go/rules.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/excerpt.h"

namespace spar::go {
namespace {

using Names = std::span<const std::string_view>;

template <typename Choice>
absl::Status ReadChoice(std::string_view key, std::string_view value,
                        Names names, Choice& choice) {
  const auto found = std::ranges::find(names, value);
  if (found == names.end())
    return BadInput(key, " must be one of ", absl::StrJoin(names, ", "));
  choice = static_cast<Choice>(found - names.begin());
  return absl::OkStatus();
}

absl::Status ReadOption(std::string_view option, Rules& rules) {
  const std::pair<std::string_view, std::string_view> setting =
      absl::StrSplit(option, absl::MaxSplits('=', 1));
  const auto [key, value] = setting;
  if (key == "scoring")
    return ReadChoice(key, value, kScoringNames, rules.scoring);
  if (key == "ko") return ReadChoice(key, value, kKoNames, rules.ko);
  if (key == "placement")
    return ReadChoice(key, value, kPlacementNames, rules.placement);
  if (key == "komi") {
    if (absl::SimpleAtof(value, &rules.komi) &&
        std::abs(rules.komi) <= kMaxKomi)
      return absl::OkStatus();
    return BadInput("komi must be a number from ", -kMaxKomi, " to ", kMaxKomi);
  }
  if (key == "suicide") {
    if (absl::SimpleAtob(value, &rules.suicide)) return absl::OkStatus();
    return BadInput("write suicide=yes or suicide=no");
  }
  if (key == "handicap") {
    if (absl::SimpleAtoi(value, &rules.handicap) && rules.handicap >= 0)
      return absl::OkStatus();
    return BadInput("handicap must be a number of stones");
  }
  return BadInput("unknown option '", Excerpt(key),
                  "'; Go takes komi, scoring, handicap, placement, suicide "
                  "and ko");
}

absl::StatusOr<Rules> ReadRules(std::string_view name) {
  const std::vector<std::string_view> parts = absl::StrSplit(name, ',');
  Rules rules;
  if (!absl::SimpleAtoi(absl::StripPrefix(parts.front(), "go"), &rules.size) ||
      rules.size < kMinSize || rules.size > kMaxSize) {
    return BadInput("Go needs a board size from ", kMinSize, " to ", kMaxSize,
                    ", as in go9");
  }
  rules.komi = DefaultKomi(rules.size);
  for (const std::string_view option : std::span(parts).subspan(1))
    SPAR_RETURN_IF_ERROR(ReadOption(option, rules));
  // A handicap of one is the first move, which Black has anyway.
  if (rules.handicap == 1) rules.handicap = 0;
  const int most = MaxHandicap(rules.size, rules.placement);
  if (rules.handicap <= most) return rules;
  return BadInput("this board has room for ", most, " handicap stones",
                  rules.placement == Placement::kFree
                      ? ""
                      : " on fixed points; try placement=free");
}

}  // namespace

float DefaultKomi(int size) { return size % 2 == 1 ? 7.0F : 7.5F; }

absl::StatusOr<Rules> ParseRules(std::string_view name) {
  absl::StatusOr<Rules> rules = ReadRules(name);
  if (rules.ok()) return rules;
  return BadInput("game '", Excerpt(name), "': ", rules.status().message());
}

std::string FormatRules(const Rules& rules) {
  std::string name = absl::StrCat("go", rules.size);
  const auto add = [&](std::string_view key, Names names, auto choice) {
    const auto index = static_cast<size_t>(choice);
    if (index > 0) absl::StrAppend(&name, ",", key, "=", names[index]);
  };
  if (rules.komi != DefaultKomi(rules.size))
    absl::StrAppend(&name, ",komi=", rules.komi);
  add("scoring", kScoringNames, rules.scoring);
  if (rules.handicap > 0) {
    absl::StrAppend(&name, ",handicap=", rules.handicap);
    add("placement", kPlacementNames, rules.placement);
  }
  if (rules.suicide) name += ",suicide=yes";
  add("ko", kKoNames, rules.ko);
  return name;
}

int MaxHandicap(int size, Placement placement) {
  if (placement == Placement::kFree) return (size * size) - 1;
  if (size < 7) return 0;
  return size == 7 || size % 2 == 0 ? 4 : 9;
}

std::vector<Move> HandicapPoints(const Rules& rules) {
  const int near = rules.size >= 13 ? 3 : 2;
  const int middle = rules.size / 2;
  const int far = rules.size - 1 - near;
  const auto at = [&](int x, int y) -> Move { return (y * rules.size) + x; };
  const Move centre = at(middle, middle);

  const bool book = rules.placement == Placement::kBook;
  std::vector<Move> points =
      book ? std::vector{at(near, near), at(far, far), at(near, far),
                         at(far, near), centre}
           : std::vector{at(near, far), at(far, near), at(near, near),
                         at(far, far)};
  points.insert(points.end(), {at(near, middle), at(far, middle),
                               at(middle, near), at(middle, far)});
  points.resize(rules.handicap);
  // GTP keeps the sides in pairs, and gives the odd stone to the centre.
  if (!book && rules.handicap >= 5 && rules.handicap % 2 == 1)
    points.back() = centre;
  return points;
}

int BonusPoints(HandicapBonus bonus, int stones) {
  if (stones < 2 || bonus == HandicapBonus::kNone) return 0;
  return bonus == HandicapBonus::kAll ? stones : stones - 1;
}

}  // namespace spar::go
