#include "games/draughts/pdn_game_type.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "games/excerpt.h"

namespace spar::draughts {
namespace {

struct GameType {
  std::string_view number;
  std::string_view name;
  const Rules* rules = nullptr;
};

constexpr std::array<GameType, 14> kGameTypes = {{
    {"20", "international", &kInternational},
    {"21", "English", &kEnglish},
    {"22", "Italian"},
    {"23", "pool"},
    {"24", "Spanish"},
    {"25", "Russian"},
    {"26", "Brazilian", &kPolish},
    {"27", "Canadian"},
    {"28", "Portuguese"},
    {"29", "Czech"},
    {"30", "Turkish"},
    {"31", "Thai"},
    {"40", "Frisian"},
    {"41", "Spantsiretti"},
}};

bool NamesLosingGame(std::string_view variant) {
  constexpr std::array kWords = {"losing", "giveaway", "suicide", "anti"};
  return std::ranges::any_of(kWords, [variant](std::string_view word) {
    return absl::StartsWithIgnoreCase(variant, word);
  });
}

absl::Status Unsupported(const auto&... what) {
  return absl::InvalidArgumentError(absl::StrCat(
      what...,
      " is not supported; the types are 20 (international), 21 (english or "
      "losing) and 26 (polish)"));
}

}  // namespace

std::vector<Tag> GameTypeTags(const Rules& rules) {
  if (&rules == &kInternational) return {{"GameType", "20"}};
  // A bare 26 would promise algebraic squares.
  if (&rules == &kPolish) return {{"GameType", "26,W,8,8,N2,0"}};
  if (rules.losing) return {{"GameType", "21"}, {"Variant", "losing"}};
  return {{"GameType", "21"}};
}

// Of the fields after the number, only the board's size is heeded: programs
// disagree on what the others mean.
absl::StatusOr<const Rules*> RulesOfGameType(std::string_view game_type,
                                             std::string_view variant) {
  const bool losing = NamesLosingGame(variant);
  if (game_type.empty()) {
    for (const GameType& type : kGameTypes) {
      if (type.rules == nullptr &&
          absl::StartsWithIgnoreCase(variant, type.name))
        return Unsupported(type.name, " draughts");
    }
    return losing ? &kLosing : nullptr;
  }
  const std::vector<std::string> fields = absl::StrSplit(
      absl::StrReplaceAll(game_type, {{" ", ""}}), absl::MaxSplits(',', 4));
  const auto type =
      std::ranges::find(kGameTypes, fields.front(), &GameType::number);
  if (type == kGameTypes.end())
    return Unsupported("GameType ", Excerpt(game_type));
  if (type->rules == nullptr)
    return Unsupported("GameType ", type->number, ", ", type->name,
                       " draughts,");
  const std::string size = absl::StrCat(type->rules->size);
  if (fields.size() >= 4 && (fields[2] != size || fields[3] != size)) {
    return Unsupported(type->name, " draughts on a board of ",
                       Excerpt(fields[2]), "x", Excerpt(fields[3]));
  }
  if (!losing) return type->rules;
  if (type->rules == &kEnglish) return &kLosing;
  return Unsupported("the losing game of ", type->name, " draughts");
}

}  // namespace spar::draughts
