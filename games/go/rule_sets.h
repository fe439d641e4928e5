#ifndef SPAR_GAMES_GO_RULE_SETS_H_
#define SPAR_GAMES_GO_RULE_SETS_H_

#include <array>
#include <string_view>

#include "games/go/handicap.h"
#include "games/go/rules.h"

namespace spar::go {

// Rules that go by a name.
struct RuleSet {
  std::string_view names;  // In GTP, with spaces between them.
  // As SGF's RU is written, and the beginnings of the names by which it is
  // read. Both are empty if SGF has no name for these rules.
  std::string_view sgf_name = {};
  std::string_view sgf_prefixes = {};
  Scoring scoring = Scoring::kArea;
  Ko ko = Ko::kPositional;
  bool suicide = false;
  HandicapBonus bonus = HandicapBonus::kNone;
  bool friendly_pass = true;  // Dead stones are lifted by agreement.
  // Servers that write `sgf_name` differ on long cycles, so a game that needs
  // simple ko gets it.
  bool ko_open = false;
};

// "Chinese" is two rule sets. KataGo's GTP extension means simple ko by it,
// while KGS and OGS, and so the records that they write, mean superko.
inline constexpr auto kRuleSets = std::to_array<RuleSet>({
    {.names = "chinese", .ko = Ko::kSimple, .bonus = HandicapBonus::kAll},
    {.names = "chinese-kgs chinese-ogs",
     .sgf_name = "Chinese",
     .sgf_prefixes = "chin cn 中国 中國",
     .bonus = HandicapBonus::kAll,
     .ko_open = true},
    {.names = "japanese korean",
     .sgf_name = "Japanese",
     .sgf_prefixes = "jap jp kor kr 日本 韩国 한국",
     .scoring = Scoring::kTerritory,
     .ko = Ko::kSimple},
    {.names = "aga bga french",
     .sgf_name = "AGA",
     .sgf_prefixes = "aga bga french",
     .ko = Ko::kSituational,
     .bonus = HandicapBonus::kAllButOne},
    {.names = "tromp-taylor",
     .sgf_name = "Tromp-Taylor",
     .sgf_prefixes = "tromp tt",
     .suicide = true,
     .friendly_pass = false},
    {.names = "new-zealand nz",
     .sgf_name = "NZ",
     .sgf_prefixes = "nz new",
     .ko = Ko::kSituational,
     .suicide = true},
    {.names = "goe ing",
     .sgf_name = "GOE",
     .sgf_prefixes = "goe ing 应氏",
     .suicide = true,
     .ko_open = true},
});

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RULE_SETS_H_
