#include "games/draughts/records/pdn_game_type.h"

#include <algorithm>
#include <array>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/draughts/draughts.h"
#include "games/draughts/position.h"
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
  return BadInput(
      what...,
      " is not supported; the types are 20 (international), 21 (english or "
      "losing) and 26 (polish)");
}

// Its games have no GameType, and these tags in place of White and Black.
bool IsFromPlayStrategy(const PdnGame& pdn) {
  return pdn.Find("P1") != nullptr || pdn.Find("P2") != nullptr ||
         pdn.Value("Variant") == "American/English";
}

// Whether a Variant is known to have rules that Spar lacks.
bool NamesOtherRules(std::string_view variant) {
  constexpr std::array kWords = {"breakthrough", "brkthru", "frysk", "killer"};
  const auto named = [variant](std::string_view word) {
    return absl::StrContainsIgnoreCase(variant, word);
  };
  return std::ranges::any_of(kWords, named) ||
         std::ranges::any_of(kGameTypes, [&](const GameType& type) {
           return type.rules == nullptr && named(type.name);
         });
}

// For a game with no GameType. Even a name that is unknown is refused, as the
// moves of other rules may well be legal under ours.
absl::StatusOr<const Rules*> RulesOfVariant(const PdnGame& pdn) {
  const std::string variant = pdn.Value("Variant");
  const std::string lower = absl::AsciiStrToLower(variant);
  const std::string_view name =
      absl::StripSuffix(absl::StripSuffix(lower, " draughts"), " checkers");
  if (name == "american/english" || name == "american" || name == "english")
    return &kEnglish;
  if (name == "brazilian") return &kPolish;
  if (name == "international") return &kInternational;
  if (IsFromPlayStrategy(pdn)) {
    // There both are played on 10x10.
    if (name == "from position") return &kInternational;
    if (name == "antidraughts")
      return Unsupported(variant, ", the losing game on 10x10,");
  }
  if (NamesLosingGame(name)) return &kLosing;
  constexpr auto kVague = std::to_array<std::string_view>(
      {"", "standard", "normal", "from position", "draughts", "checkers",
       "polish", "3-move", "2-move", "gayp", "go as you please"});
  if (std::ranges::count(kVague, name) > 0) return nullptr;
  absl::Status refusal =
      Unsupported(Excerpt(variant.substr(0, name.size())), " draughts");
  if (NamesOtherRules(variant)) return refusal;
  return BadInput(refusal.message(),
                  "; if it is one of those, name it with --game");
}

}  // namespace

std::vector<Tag> GameTypeTags(const Rules& rules, bool algebraic) {
  if (&rules == &kInternational) return {{"GameType", "20"}};
  // A bare 26 promises algebraic squares.
  if (&rules == &kPolish)
    return {{"GameType", algebraic ? "26" : "26,W,8,8,N2,0"}};
  if (rules.losing) return {{"GameType", "21"}, {"Variant", "losing"}};
  return {{"GameType", "21"}};
}

// Of the fields after the number, only the board's size is heeded: programs
// disagree on what the others mean.
absl::StatusOr<const Rules*> RulesOfGameType(const PdnGame& pdn) {
  const std::string game_type = pdn.Value("GameType");
  if (game_type.empty()) return RulesOfVariant(pdn);
  const std::string variant = pdn.Value("Variant");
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
  if (NamesOtherRules(variant))
    return Unsupported("Variant ", Excerpt(variant));
  if (!NamesLosingGame(variant)) return type->rules;
  if (type->rules == &kEnglish) return &kLosing;
  return Unsupported("the losing game of ", type->name, " draughts");
}

bool IsAlgebraic(const PdnGame& pdn) {
  if (!pdn.moves.empty()) return absl::ascii_isalpha(pdn.moves[0].text[0]);
  return pdn.Value("FEN").find_first_of("acdefgh") != std::string::npos;
}

bool IsTurned(const PdnGame& pdn, const Game& game) {
  const Rules& rules = *RulesOf(game);
  if (rules.first != kBlack || !IsAlgebraic(pdn)) return false;
  if (pdn.Find("FEN") != nullptr) return IsFromPlayStrategy(pdn);
  return pdn.moves[0].text[1] <= '3' &&
         static_cast<const Position&>(*game.Start()).board() == rules.start();
}

std::string TurnMove(std::string move) {
  for (size_t i = 0; i + 1 < move.size(); ++i) {
    char& file = move[i];
    char& rank = move[i + 1];
    if (file < 'a' || file > 'h' || rank < '1' || rank > '8') continue;
    file = static_cast<char>('a' + 'h' - file);
    rank = static_cast<char>('1' + '8' - rank);
  }
  return move;
}

}  // namespace spar::draughts
