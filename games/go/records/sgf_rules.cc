#include "games/go/records/sgf_rules.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/go/go.h"
#include "games/go/rules.h"

namespace spar::go {
namespace {

// The last option of SPAR, where White gets RU's points for the handicap.
constexpr std::string_view kBonusOption = "handicap_points=yes";

void ReadRuleSet(const std::string& name, StatedRules& stated) {
  Rules& rules = stated.rules;
  // KataGo's: "koSIMPLEscoreTERRITORYtaxSEKIsui1".
  if (name.starts_with("ko") && absl::StrContains(name, "score")) {
    for (size_t i = 0; i < kKoNames.size(); ++i) {
      if (absl::StrContains(name, kKoNames[i])) rules.ko = static_cast<Ko>(i);
    }
    rules.scoring = absl::StrContains(name, "territory") ? Scoring::kTerritory
                                                         : Scoring::kArea;
    rules.suicide = absl::StrContains(name, "sui1");
    stated.bonus = absl::StrContains(name, "whbn-1") ? HandicapBonus::kAllButOne
                   : absl::StrContains(name, "whbn") ? HandicapBonus::kAll
                                                     : HandicapBonus::kNone;
    return;
  }
  for (const RuleSet& set : kRuleSets) {
    for (const std::string_view prefix :
         absl::StrSplit(set.sgf_prefixes, ' ', absl::SkipEmpty())) {
      if (!name.starts_with(prefix)) continue;
      rules.scoring = set.scoring;
      rules.ko = set.ko;
      rules.suicide = set.suicide;
      stated.ko_open = set.ko_open;
      stated.bonus = set.bonus;
      return;
    }
  }
  stated.ko_open = stated.suicide_open = true;
}

absl::StatusOr<int> ReadBoardSize(std::string_view text) {
  const std::pair<std::string_view, std::string_view> sides =
      absl::StrSplit(text, absl::MaxSplits(':', 1));
  int size = 0;
  if (absl::SimpleAtoi(sides.first, &size) && size >= kMinSize &&
      size <= kMaxSize && (sides.second.empty() || sides.second == sides.first))
    return size;
  return BadInput(UnreadableSgf("SZ", text).message(),
                  ": the board must be square, with ", kMinSize, " to ",
                  kMaxSize, " lines");
}

// Chinese records give the komi in stones, of two points each.
bool IsKomiInStones(float komi) {
  return komi == 2.75F || komi == 3.25F || komi == 3.75F;
}

// Fox's usual komis in hundredths of a stone, where they could pass for points.
bool IsKomiInHundredths(float komi) {
  return komi == 275 || komi == 325 || komi == 350;
}

// A program that saves the game again may drop Fox's name, but keeps its TC and
// TT for the clock.
bool IsFromFox(const SgfGame& game) {
  if (game.Find("TC") != nullptr && game.Find("TT") != nullptr) return true;
  return std::ranges::any_of(
      game.nodes.front().properties, [](const SgfProperty& property) {
        return property.name == "AP" &&
               std::ranges::any_of(property.values, [](std::string_view name) {
                 return name.starts_with("foxwq");
               });
      });
}

// Spar signs no record, but begins each with the same properties, and then
// perhaps with those named in `next`, each followed by a space.
bool HasSparsRoot(const SgfGame& game, std::string_view next = "") {
  std::string names;
  for (const SgfProperty& property : game.nodes.front().properties)
    absl::StrAppend(&names, property.name, " ");
  return game.Find("AP") == nullptr &&
         names.starts_with(absl::StrCat("FF GM CA SZ KM RU ", next));
}

// Fox counts in hundredths, of a stone or of a point.
bool CountsInHundredths(const SgfGame& game, float komi) {
  if (std::fmod(komi, 25.0F) != 0) return false;
  return IsFromFox(game) || (komi > kMaxKomi && komi < 1000) ||
         (IsKomiInHundredths(komi) && !HasSparsRoot(game));
}

// Whether the game has no handicap, and its result allows a komi with a half.
bool MayHaveUsualKomi(const SgfGame& game) {
  const std::string handicap = game.Value("HA");
  if (!handicap.empty() && handicap != "0") return false;
  int black_moves = 0;
  for (const SgfNode& node : game.main_line()) {
    if (node.Find("AB") != nullptr) return false;
    if (node.Find("W") != nullptr) break;
    if (node.Find("B") != nullptr && ++black_moves > 1) return false;
  }
  const std::string result = game.Value("RE");
  float margin = 0;
  return !absl::SimpleAtof(result.substr(result.find('+') + 1), &margin) ||
         margin != std::floor(margin);
}

// The Nihon Ki-in's records have it there. In SGF proper, KO has no value.
bool HasKomiInKo(const SgfGame& game) {
  return game.Value("KM").empty() && game.nodes.front().Find("KO") != nullptr &&
         !game.Value("KO").empty();
}

// A word for points may follow the number.
absl::StatusOr<float> ReadKomi(const SgfGame& game, Scoring scoring) {
  const std::string_view name = HasKomiInKo(game) ? "KO" : "KM";
  const std::string written = game.Value(name);
  if (written.empty()) return 0.0F;
  std::string text(absl::StripPrefix(written, "+"));
  std::ranges::replace(text, ',', '.');
  float komi = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), komi).ec !=
      std::errc())
    return UnreadableSgf(name, written);
  // As in 6目半, six points and a half.
  if (komi == std::floor(komi) && absl::StrContains(text, "半"))
    komi += std::copysign(0.5F, komi);
  if (komi == 0 && IsFromFox(game) && MayHaveUsualKomi(game))
    return scoring == Scoring::kArea ? 7.5F : 6.5F;
  if (CountsInHundredths(game, komi)) komi = komi == 350 ? 7 : komi / 100;
  if (IsKomiInStones(komi)) komi *= 2;
  if (std::abs(komi) <= kMaxKomi) return komi;
  return BadInput(UnreadableSgf(name, written).message(), ": it must be from ",
                  -kMaxKomi, " to ", kMaxKomi);
}

// In lower case. Fox and the Nihon Ki-in need not say that theirs are Japanese.
std::string RuleSetName(const SgfGame& game) {
  const std::string name = absl::AsciiStrToLower(game.Value("RU"));
  return name.empty() && (IsFromFox(game) || HasKomiInKo(game)) ? "japanese"
                                                                : name;
}

// Exact, and with no exponent.
std::string FormatKomi(float komi) {
  std::array<char, 64> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), komi,
                        std::chars_format::fixed)
              .ptr};
}

// The first release named Chinese or AGA rules over a handicap, but meant KM to
// be all that White gets.
bool HasFirstReleasesHandicap(const SgfGame& game) {
  return HasSparsRoot(game, "HA AB PL ") || HasSparsRoot(game, "AB PL ");
}

// What changes the count matters most.
const RuleSet& NearestRuleSet(const Rules& rules,
                              std::optional<HandicapBonus> bonus) {
  return *std::ranges::min_element(kRuleSets, {}, [&](const RuleSet& set) {
    return std::array{set.sgf_name.empty(), set.scoring != rules.scoring,
                      set.bonus != bonus.value_or(set.bonus),
                      set.suicide != rules.suicide, set.ko != rules.ko};
  });
}

}  // namespace

absl::StatusOr<StatedRules> ReadSgfRules(const SgfGame& game,
                                         const RecordOptions& options) {
  const Rules* given = options.game ? RulesOf(*options.game) : nullptr;
  if (options.game && given == nullptr)
    return BadInput("this is Go, not ", options.game->name());
  int size = given != nullptr ? given->size : kMaxSize;
  if (const std::string written = game.Value("SZ"); !written.empty()) {
    SPAR_ASSIGN_OR_RETURN(size, ReadBoardSize(written));
  }
  if (given != nullptr) {
    if (size == given->size) return StatedRules{*given};
    return BadInput("its board has ", size, " lines, so it is not ",
                    options.game->name());
  }

  StatedRules stated;
  if (const Rules* likely = options.likely ? RulesOf(*options.likely) : nullptr)
    stated.rules = {.scoring = likely->scoring,
                    .ko = likely->ko,
                    .suicide = likely->suicide};
  stated.rules.size = size;
  ReadRuleSet(RuleSetName(game), stated);
  SPAR_ASSIGN_OR_RETURN(stated.rules.komi,
                        ReadKomi(game, stated.rules.scoring));
  if (const std::string own = game.Value("SPAR"); !own.empty()) {
    std::string_view rest = own;
    if (!absl::ConsumeSuffix(&rest, kBonusOption))
      stated.bonus = HandicapBonus::kNone;
    const absl::StatusOr<Rules> exact = ParseRules(absl::StripSuffix(
        absl::StrCat(FormatRules(stated.rules),
                     ",komi=", FormatKomi(stated.rules.komi), ",", rest),
        ","));
    if (!exact.ok()) return UnreadableSgf("SPAR", own);
    stated = {.rules = *exact, .bonus = stated.bonus};
  } else if (HasFirstReleasesHandicap(game)) {
    stated.bonus = HandicapBonus::kNone;
  }
  stated.handicap_open = stated.rules.handicap == 0;
  return stated;
}

void WriteSgfRules(const Rules& rules, bool plain_handicap,
                   std::optional<HandicapBonus> bonus, SgfNode& root) {
  const RuleSet& set = NearestRuleSet(rules, bonus);
  root.Set("SZ", absl::StrCat(rules.size));
  root.Set("KM", FormatKomi(rules.komi));
  root.Set("RU", set.sgf_name);

  std::vector<std::string> options;
  if (IsKomiInStones(rules.komi) || IsKomiInHundredths(rules.komi))
    options.push_back(absl::StrCat("komi=", rules.komi));
  if (rules.handicap > 0 && !plain_handicap) {
    options.push_back(absl::StrCat(
        "handicap=", rules.handicap,
        ",placement=", kPlacementNames[static_cast<size_t>(rules.placement)]));
  }
  if (rules.suicide != set.suicide)
    options.emplace_back(rules.suicide ? "suicide=yes" : "suicide=no");
  if (rules.ko != set.ko)
    options.push_back(
        absl::StrCat("ko=", kKoNames[static_cast<size_t>(rules.ko)]));
  if (bonus && set.bonus != HandicapBonus::kNone)
    options.emplace_back(kBonusOption);
  if (!options.empty()) root.Set("SPAR", absl::StrJoin(options, ","));
}

}  // namespace spar::go
