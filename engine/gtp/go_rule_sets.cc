#include "engine/gtp/go_rule_sets.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/go/rules.h"

namespace spar::engine {
namespace {

// In the order of their enumerations.
constexpr auto kTaxWords = std::to_array<std::string_view>({"NONE", "SEKI"});
constexpr auto kBonusWords = std::to_array<std::string_view>({"0", "N-1", "N"});
constexpr auto kTruthWords = std::to_array<std::string_view>({"false", "true"});

const go::RuleSet* FindRuleSet(std::string name) {
  absl::AsciiStrToLower(&name);
  std::ranges::replace(name, '_', '-');
  for (const go::RuleSet& set : go::kRuleSets) {
    for (const std::string_view known : absl::StrSplit(set.names, ' ')) {
      if (name == known) return &set;
    }
  }
  return nullptr;
}

template <typename Choice>
bool ReadRuleWord(std::string_view word,
                  std::span<const std::string_view> words, Choice& choice) {
  const auto found = std::ranges::find_if(words, [&](std::string_view known) {
    return absl::EqualsIgnoreCase(word, known);
  });
  if (found == words.end()) return false;
  choice = static_cast<Choice>(found - words.begin());
  return true;
}

bool ReadRule(std::string_view key, std::string_view word, GoGame& game) {
  if (key == "ko") return ReadRuleWord(word, go::kKoNames, game.rules.ko);
  if (key == "scoring") {
    game.scoring_known = true;
    return ReadRuleWord(word, go::kScoringNames, game.rules.scoring);
  }
  if (key == "suicide")
    return ReadRuleWord(word, kTruthWords, game.rules.suicide);
  if (key == "whiteHandicapBonus")
    return ReadRuleWord(word, kBonusWords, game.bonus);
  if (key == "friendlyPassOk")
    return ReadRuleWord(word, kTruthWords, game.friendly_pass);
  // Whether eyes in seki count follows from the scoring.
  int ignored = 0;
  if (key == "tax") return ReadRuleWord(word, kTaxWords, ignored);
  return key == "hasButton" && word == "false";
}

}  // namespace

absl::StatusOr<GoGame> WithRuleSet(GoGame game, std::string_view text) {
  const std::vector<std::string> words =
      absl::StrSplit(text, absl::ByAnyChar("{}\":, "), absl::SkipEmpty());
  if (words.size() % 2 == 1) {
    const go::RuleSet* set =
        words.size() == 1 ? FindRuleSet(words[0]) : nullptr;
    if (set == nullptr) return BadInput("unknown rules");
    game.rules.ko = set->ko;
    game.rules.scoring = set->scoring;
    game.rules.suicide = set->suicide;
    game.bonus = set->bonus;
    game.friendly_pass = set->friendly_pass;
    game.scoring_known = true;
    return game;
  }
  for (size_t i = 0; i < words.size(); i += 2) {
    if (!ReadRule(words[i], words[i + 1], game))
      return BadInput("unsupported rule: ", words[i], " ", words[i + 1]);
  }
  return game;
}

std::string_view NearestKgsRules(const go::Rules& rules) {
  if (rules.scoring == go::Scoring::kTerritory) return "japanese";
  if (rules.suicide) return "new_zealand";
  return rules.ko == go::Ko::kSituational ? "aga" : "chinese";
}

std::string FormatRuleSet(const GoGame& game) {
  const auto scoring = static_cast<int>(game.rules.scoring);
  return absl::StrFormat(
      R"({"friendlyPassOk":%v,"hasButton":false,"ko":"%s","scoring":"%s",)"
      R"("suicide":%v,"tax":"%s","whiteHandicapBonus":"%s"})",
      game.friendly_pass,
      absl::AsciiStrToUpper(go::kKoNames[static_cast<int>(game.rules.ko)]),
      absl::AsciiStrToUpper(go::kScoringNames[scoring]), game.rules.suicide,
      kTaxWords[scoring], kBonusWords[static_cast<int>(game.bonus)]);
}

}  // namespace spar::engine
